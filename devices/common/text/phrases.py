"""The LCD's one-line texts about a game."""

from glowboard.devices.common import marks, words
from glowboard.devices.common.scene import Scene
from glowboard.devices.common.text.fitting import spread
from glowboard.devices.common.text.names import named, named_whole, short_name
from glowboard.protocol.state import Player, State

MENU_TIP = "Hold ok for menu"
_LEAST_NAME = 2


def scores(state: State, width: int, scene: Scene, now: float) -> str:
    """Both players, with an arrow at the one to move.

    A game's own points stand by each player, as in `>Red 11 Green 23`. Games won stand between
    them, once there are any. Clocks come before names.
    """
    has_clock = state.clock is not None and state.phase == "playing"
    points = words.points(state)
    is_first_game = state.phase == "playing" and not any(each.score for each in state.players)
    between = points or ("vs" if is_first_game else words.score(state))
    middle = " " if points and not has_clock else f" {between} "

    def label(player: Player, room: int) -> str:
        arrow = ">" if player.seat == state.to_move else ""
        seconds = scene.seconds_left(player.seat, now) if has_clock else None
        if seconds is None:
            name = _name_or_color(state, player, room)
            colon = ":" if name[-1:].isdigit() else ""
            return f"{arrow}{name}{colon} {player.points}" if points else arrow + name
        time = words.clock_text(seconds, room)
        room -= len("00:00 ")  # the same for both, whatever their clocks show
        return arrow + (f"{_name_or_color(state, player, room)} {time}" if room >= 3 else time)

    for room in range(width, -1, -1):
        left, right = (label(each, room) for each in state.players)
        if len(left + middle + right) <= width:
            break
    # The middle keeps its place as the arrow changes sides, unless a label needs the room.
    start = min((width - len(middle) + 1) // 2, width - len(middle + right))
    head = left.ljust(start) + middle
    return head + right.rjust(width - len(head))


def _name_or_color(state: State, player: Player, room: int) -> str:
    """In play, the colour of the pieces says more than a name that only numbers the seat."""
    color, name = words.to_ascii(color_or_side(state, player)), words.to_ascii(player.name)
    if state.phase != "playing":
        return short_name(state, player, room)
    if all(len(f"{each.name} {color_or_side(state, each)}") + 2 <= room for each in state.players):
        return f"{name} ({color})"
    numbered = [each for each in state.players if each.name.endswith(f" {player.seat}")]
    if player.kind != "computer" and numbered == [player]:
        return color.capitalize()[:room]
    return short_name(state, player, room)


def color_or_side(state: State, player: Player) -> str:
    """The player's colour, or their side where the pieces have colours of their own."""
    return player.side if marks.side_rgb(state, player.seat) else player.color


def player_line(state: State, player: Player, width: int, scene: Scene, now: float) -> str:
    arrow = ">" if player.seat == state.to_move else " "
    seconds = scene.seconds_left(player.seat, now)
    parts = [
        words.to_ascii(color_or_side(state, player))[:8],
        *([] if seconds is None else [words.clock_text(seconds)]),
        str(player.score if player.points is None else player.points),
    ]
    has_room = width - len(" ".join(parts)) - 2 >= _LEAST_NAME
    tail = " ".join(parts if has_room else parts[1:])
    return spread(arrow + short_name(state, player, width - len(tail) - 2), tail, width)


def focus(state: State, width: int) -> str:
    """Whose turn it is, and what ok would pick."""
    if state.to_move is None:
        return ""
    player, label = state.player(state.to_move), state.board.label
    if state.paused:
        return "Paused: press ok"
    if player.away or player.idle:
        return _absence(state, player, width)
    if player.kind == "computer" or state.cursor is None:
        return named("{} thinks", state, player, width)
    path = [*map(label, state.picked)]
    if word := words.word_in_focus(state):
        return spread(f"> {word}", "-".join(path), width)
    cursor, color = label(state.cursor), color_or_side(state, player)
    if state.picked:
        return f"{_piece_words(state, state.picked[0]) or ''} {'-'.join([*path, cursor])}".strip()
    if piece := _piece_words(state, state.cursor):
        whole = f"{color} {piece} {cursor}"
        return whole if len(whole) <= width else f"{piece} {cursor}"
    # A side called X needs no colour, as long as the LEDs can draw an X.
    is_drawn = len(player.side) == 1 and max(state.board.width, state.board.height) <= 4
    template = f"{{}} ({player.side if is_drawn else color})"
    return spread(named(template, state, player, width - len(cursor) - 1), cursor, width)


def focus_pages(state: State, width: int) -> list[str]:
    """While a piece is being chosen, the last move is beside it, or else alternates with it."""
    line = focus(state, width)
    is_choosing = marks.person_is_to_move(state) and _piece_words(state, state.cursor or "")
    if state.picked or not (state.last_move and is_choosing):
        return [line]
    both = spread(line, f" Last: {state.last_move}", width)
    return [both] if len(both) <= width else [line, f"Last: {state.last_move}"]


def alerts(state: State, width: int) -> list[str]:
    """What must not be missed, the most urgent first."""
    lines = [state.notice.text] if state.notice else []
    hinted = (state.board.label(each.cell) for each in state.highlights if each.kind == "hint")
    if hint := state.hint or "-".join(hinted):
        lines.append(f"Hint: {hint}")
    elif state.hint_wanted:
        lines.append("Hint: thinking")
    if state.phase == "playing":
        lines += words.game_news(state)
    waiting = (each for each in state.players if each.away and each.seat != state.to_move)
    return lines + [_absence(state, each, width) for each in waiting if each.kind != "computer"]


def progress(state: State) -> str:
    return f"Game {state.match.number} of {state.match.games}"


def match_score(state: State) -> str:
    return f"Games won: {words.score(state)}"


def games_won(state: State) -> list[str]:
    """The match's score, where the game's own points have taken its place."""
    is_hidden = words.points(state) and state.match.games > 1
    return [match_score(state)] if is_hidden else []


def results(state: State, width: int) -> list[str]:
    """How the game ended and, if it was the last, the match."""
    if state.result is None:
        return [state.status]
    winner, champion = state.result.winner, state.match.winner
    won = winner and named_whole("{} wins!", state, state.player(winner), width)
    verdicts = [won or "It's a draw"]
    if state.phase == "match_over":
        only_game = state.match.games == 1
        if champion:
            won = named_whole("{} wins match", state, state.player(champion), width)
            # Where the name would scroll, the shorter verdict says as much of a single game.
            verdicts = (
                [won, *verdicts] if not only_game else [won] if len(won) <= width else verdicts
            )
        elif not only_game:
            verdicts.insert(0, "Match is a tie")
    reason = words.result_text(state)
    return [*verdicts, *([reason] if reason else []), *games_won(state)]


def _absence(state: State, player: Player, width: int) -> str:
    return named("{} is away" if player.away else "{} is idle", state, player, width)


def _piece_words(state: State, pick: str) -> str | None:
    for index in marks.cells_of(state, (pick,)):
        cell = state.board.cells[index]
        if cell and (piece := state.pieces.get(cell.piece)):
            return piece.name if cell.count is None else f"{cell.count} {piece.name}"
    return None
