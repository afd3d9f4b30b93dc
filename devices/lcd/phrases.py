"""The LCD's one-line texts about a game."""

from glowboard.devices.common.words import score, to_ascii, word_in_focus
from glowboard.devices.lcd.fitting import named, short_name, spread
from glowboard.protocol.cells import cell_indices
from glowboard.protocol.state import Player, State, other_seat

MENU_TIP = "Hold ok for menu"
_PLAIN_REASONS = ("line", "full")


def scores(state: State, width: int) -> str:
    """Both scores in the middle, with an arrow at the player to move. Names take what is left."""
    middle = {1: "<{} ", 2: " {}>"}.get(state.to_move or 0, " {} ").format(score(state))
    spare = width - len(middle)
    left, right = spare - spare // 2, spare // 2
    first, second = state.players
    return short_name(first, left).ljust(left) + middle + short_name(second, right).rjust(right)


def color_or_side(state: State, player: Player) -> str:
    """The player's colour, or their side where the pieces have colours of their own."""
    return player.side if any(piece.rgb for piece in state.pieces.values()) else player.color


def player_line(state: State, player: Player, width: int) -> str:
    arrow = ">" if player.seat == state.to_move else " "
    tail = f"{to_ascii(color_or_side(state, player))[:8]} {player.score}"
    return spread(arrow + short_name(player, width - len(tail) - 2), tail, width)


def focus(state: State, width: int) -> str:
    """Whose turn it is, and what ok would pick."""
    if state.to_move is None:
        return ""
    player = state.player(state.to_move)
    if player.kind == "computer" or state.cursor is None:
        return named("{} thinks", player, width)
    if word := word_in_focus(state):
        return spread(f"> {word}", "-".join(state.picked), width)
    target = _piece_name(state, state.cursor)
    if state.picked:
        path = "-".join(state.picked) + ("x" if target else "-") + state.cursor
        return f"{_piece_name(state, state.picked[0]) or ''} {path}".strip()
    if target:
        return f"{target} {state.cursor}"
    side = f" ({player.side})" if len(player.side) == 1 else ""
    return spread(named("{}" + side, player, width - len(state.cursor) - 1), state.cursor, width)


def focus_pages(state: State, width: int) -> list[str]:
    """While a piece is being chosen, the last move is beside it, or else alternates with it."""
    line = focus(state, width)
    if state.picked or not (state.last_move and _piece_name(state, state.cursor or "")):
        return [line]
    both = spread(line, state.last_move, width)
    return [both] if len(both) <= width else [line, f"Last: {state.last_move}"]


def alerts(state: State) -> list[str]:
    """What must not be missed, the most urgent first."""
    hinted = "-".join(each.cell for each in state.highlights if each.kind == "hint")
    lines = [state.notice.text] if state.notice else []
    if state.hint or hinted:
        lines.append(f"Hint: {state.hint or hinted}")
    elif state.hint_wanted:
        lines.append("Hint: thinking")
    if state.phase == "playing" and any(each.kind == "check" for each in state.highlights):
        lines.append(f"Check! {state.last_move or ''}".strip())
    return lines


def progress(state: State) -> str:
    return f"Game {state.match.number} of {state.match.games}"


def results(state: State, width: int) -> list[str]:
    """How the game ended and, if it was the last, the match."""
    if state.result is None:
        return [state.status]
    winner, reason, champion = state.result.winner, state.result.reason, state.match.winner
    verdicts = [named("{} wins!", state.player(winner), width) if winner else "It's a draw"]
    if state.phase == "match_over":
        only_game = state.match.games == 1
        if champion:
            won = named("{} wins match", state.player(champion), width)
            verdicts = [won] if only_game else [won, *verdicts]
        elif not only_game:
            verdicts.insert(0, "Match is a tie")
    if reason in _PLAIN_REASONS:
        return verdicts
    if reason == "resigned" and winner:
        return [*verdicts, named("{} resigned", state.player(other_seat(winner)), width)]
    return [reason.replace("_", " ").capitalize() + ("!" if winner else ""), *verdicts]


def _piece_name(state: State, pick: str) -> str | None:
    index = cell_indices(state.board.width, state.board.height).get(pick)
    cell = None if index is None else state.board.cells[index]
    piece = cell and state.pieces.get(cell.piece)
    return piece.name if piece else None
