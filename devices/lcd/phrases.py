"""What there is to say about a game, each in one line."""

from glowboard.devices.common.words import score, word_in_focus
from glowboard.devices.lcd.fitting import named, short_name, spread
from glowboard.protocol.cells import cell_indices
from glowboard.protocol.state import Player, State

MENU_TIP = "Hold ok for menu"
_PLAIN_REASONS = ("line", "full")


def scores(state: State, width: int) -> str:
    """Both scores in the middle, with an arrow at the player to move. Names take what is left."""
    middle = {1: "<{} ", 2: " {}>"}.get(state.to_move or 0, " {} ").format(score(state))
    spare = width - len(middle)
    left, right = spare - spare // 2, spare // 2
    first, second = state.players
    return (
        short_name(first.name, left).ljust(left)
        + middle
        + short_name(second.name, right).rjust(right)
    )


def player_line(state: State, player: Player, width: int) -> str:
    arrow = ">" if player.seat == state.to_move else " "
    tail = f"{player.color} {player.score}"
    return spread(arrow + short_name(player.name, width - len(tail) - 2), tail, width)


def focus(state: State, width: int) -> str:
    """Whose turn it is, and what ok would pick."""
    if state.to_move is None:
        return ""
    player = state.player(state.to_move)
    if player.kind == "computer" or state.cursor is None:
        return named("{} thinks", player.name, width)
    if word := word_in_focus(state):
        return spread(f"> {word}", "-".join(state.picked), width)
    target = _piece_name(state, state.cursor)
    if state.picked:
        path = "-".join(state.picked) + ("x" if target else "-") + state.cursor
        return f"{_piece_name(state, state.picked[0]) or ''} {path}".strip()
    if target:
        with_last = spread(f"{target} {state.cursor}", state.last_move or "", width)
        return with_last if len(with_last) <= width else f"{target} {state.cursor}"
    side = f" ({player.side})" if len(player.side) == 1 else ""
    return spread(
        named("{}" + side, player.name, width - len(state.cursor) - 1), state.cursor, width
    )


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


def outcome(state: State, width: int) -> list[str]:
    """Who won the game, and why if that is not plain to see."""
    if state.result is None:
        return []
    winner, reason = state.result.winner, state.result.reason
    verdict = named("{} wins!", state.player(winner).name, width) if winner else "It's a draw"
    if reason in _PLAIN_REASONS:
        return [verdict]
    if reason == "resigned" and winner:
        return [verdict, named("{} resigned", state.players[2 - winner].name, width)]
    return [reason.replace("_", " ").capitalize() + ("!" if winner else ""), verdict]


def match_outcome(state: State, width: int) -> str:
    winner = state.match.winner
    return named("{} wins match", state.player(winner).name, width) if winner else "Match is a tie"


def _piece_name(state: State, pick: str) -> str | None:
    index = cell_indices(state.board.width, state.board.height).get(pick)
    cell = None if index is None else state.board.cells[index]
    piece = cell and state.pieces.get(cell.piece)
    return piece.name if piece else None
