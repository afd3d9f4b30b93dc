"""The LCD's one-line texts about a game."""

from math import ceil

from glowboard.devices.common import dice, marks, words
from glowboard.devices.common.scene import Scene
from glowboard.devices.common.text.fitting import spread
from glowboard.devices.common.text.names import named, named_whole, short_name
from glowboard.protocol.state import Player, SeatNumber, State

MENU_TIP = "Hold ok for menu"
_LEAST_NAME = 2
_LONGEST_COLOR = 6  # letters in the longest colour name other than magenta
_PAGE_SECONDS = 2.5
_BEST_SHOWN = 3


def scores(state: State, width: int, scene: Scene, now: float) -> str:
    if len(state.players) == 2:
        return _pair(state, width, scene, now)
    return player_rows(state, width, 1, scene, now)[0]


def player_rows(state: State, width: int, rows: int, scene: Scene, now: float) -> list[str]:
    """The players in `rows` lines. If not all fit, pages alternate, starting with the mover's."""
    players = state.players
    if len(players) == 1:
        return [_alone(state, width, scene, now), state.title or state.game][:rows]
    if len(players) <= rows:
        return [player_line(state, each, width, scene, now) for each in players]
    values = [_figure(state, each, scene, now) for each in players]
    longest = max(map(len, values))
    most = max(1, width // (longest + 2))
    pages = ceil(len(players) / (most * rows))
    across = ceil(len(players) / (pages * rows))
    room = width // across - longest - 2

    def entry(player: Player, value: str) -> str:
        """With no room for a name, use the colour's initial, which is unique."""
        arrow = ">" if player.seat == _mover(state) else " "
        name, color = _name_or_color(state, player, room), player.color.capitalize()
        if room < _LEAST_NAME or (color.startswith(name) and room < _LONGEST_COLOR):
            name = color[0]
        else:
            name += ":" if name[-1:].isdigit() else " "
        return f"{arrow}{name}{value}".ljust(width // across)

    entries = list(map(entry, players, values))
    lines = ["".join(entries[at : at + across]) for at in range(0, len(entries), across)]
    first = ((_mover(state) or 1) - 1) // (across * rows)
    page = (first + int((now - scene.turn_at) / _PAGE_SECONDS)) % pages
    return [*lines, *[""] * rows][page * rows : (page + 1) * rows]


def _mover(state: State) -> SeatNumber | None:
    """The seat that gets the arrow. None in real time, where all move at once."""
    return None if state.real_time else state.to_move


def _figure(state: State, player: Player, scene: Scene, now: float) -> str:
    seconds = scene.seconds_left(player.seat, now) if state.phase == "playing" else None
    if seconds is not None:
        return words.clock_text(seconds)
    return str(player.score if player.points is None else player.points)


def _alone(state: State, width: int, scene: Scene, now: float) -> str:
    (player,), seconds = state.players, scene.seconds_left(1, now)
    clock = None if seconds is None else words.clock_text(seconds)
    tail = " ".join(filter(None, (clock, words.points(state))))
    return spread(short_name(state, player, width - len(tail) - 1), tail, width)


def _pair(state: State, width: int, scene: Scene, now: float) -> str:
    """Both players, with an arrow at the one to move.

    A game's own points follow each name, as in `>Red 11 Green 23`. Otherwise, in a match of
    several games, games won go in the middle. If room is short, clocks stay and names go.
    """
    has_clock = state.clock is not None and state.phase == "playing"
    points = words.points(state)
    is_only_game = state.phase == "playing" and state.match.games == 1
    between = points or ("vs" if is_only_game else words.score(state))
    middle = " " if points and not has_clock else f" {between} "

    def label(player: Player, room: int) -> str:
        arrow = ">" if player.seat == _mover(state) else ""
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
    arrow = ">" if player.seat == _mover(state) else " "
    seconds = scene.seconds_left(player.seat, now)
    parts = [
        words.to_ascii(color_or_side(state, player))[:8],
        *([] if seconds is None else [words.clock_text(seconds)]),
        str(player.score if player.points is None else player.points),
    ]
    has_room = width - len(" ".join(parts)) - 2 >= _LEAST_NAME
    tail = " ".join(parts if has_room else parts[1:])
    return spread(arrow + short_name(state, player, width - len(tail) - 2), tail, width)


def focus(state: State, width: int, roll: tuple[int, ...] = ()) -> str:
    """Any dice, whose turn it is, and what ok would pick."""
    if not roll or state.paused or state.to_move is None:
        return _focus(state, width)
    shown, player = dice.in_ascii(roll), state.player(state.to_move)
    room = width - len(shown) - 1
    if player.kind == "computer" and not (player.away or player.idle):
        return f"{shown} {short_name(state, player, room)}"
    return f"{shown} {_focus(state, room)}"


def _focus(state: State, width: int) -> str:
    if state.to_move is None:
        return ""
    player, label = state.player(state.to_move), state.board.label
    if state.paused:
        return "Paused: press ok"
    if state.real_time:
        count = words.countdown(state)
        return f"Ready... {count}" if count else state.game_status or "Go!"
    if player.away or player.idle:
        return _absence(state, player, width)
    if not marks.person_is_to_move(state) or state.cursor is None:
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
    if len(state.players) == 1:
        return spread(state.title, cursor, width) if len(state.title + cursor) < width else cursor
    # A side called X needs no colour, as long as the LEDs can draw an X.
    is_drawn = len(player.side) == 1 and max(state.board.width, state.board.height) <= 4
    template = f"{{}} ({player.side if is_drawn else color})"
    return spread(named(template, state, player, width - len(cursor) - 1), cursor, width)


def focus_pages(state: State, width: int, roll: tuple[int, ...]) -> list[str]:
    """`focus` as pages. While a piece is being chosen, the last move is beside it or on a page."""
    line = focus(state, width, roll)
    is_choosing = marks.person_is_to_move(state) and _piece_words(state, state.cursor or "")
    if state.picked or roll or not (state.last_move and is_choosing):
        return [line]
    both = spread(line, f" Last: {state.last_move}", width)
    return [both] if len(both) <= width else [line, f"Last: {state.last_move}"]


def alerts(state: State, width: int) -> list[str]:
    """Lines about a notice, an offer, a hint, the game's news and absences, most urgent first."""
    lines = [state.notice.text] if state.notice else []
    if state.offer:
        what = "draw" if state.offer.what == "draw" else "take back"
        lines.append(named_whole(f"{{}}: {what}?", state, state.player(state.offer.seat), width))
    hinted = (state.board.label(each.cell) for each in state.highlights if each.kind == "hint")
    if hint := state.hint or "-".join(hinted):
        lines.append(f"Hint: {hint}")
    elif state.hint_wanted:
        lines.append("Hint: thinking")
    if state.phase == "playing" and not state.real_time:
        lines += words.game_news(state)
    waiting = (each for each in state.players if each.away and each.seat != _mover(state))
    return lines + [_absence(state, each, width) for each in waiting if each.kind != "computer"]


def progress(state: State) -> str:
    return f"Game {state.match.number} of {state.match.games}"


def match_score(state: State) -> str:
    return f"Games won: {words.score(state)}"


def games_won(state: State) -> list[str]:
    """A line with the match's score, if the game's own points are shown in its usual place."""
    is_hidden = words.points(state) and state.match.games > 1 and len(state.players) > 1
    return [match_score(state)] if is_hidden else []


def results(state: State, width: int) -> list[str]:
    """How the game ended and, if it was the last, the match."""
    if state.result is None:
        return [state.status]
    reason = [text] if (text := words.result_text(state)) else []
    if len(state.players) == 1:
        return [words.solo_verdict(state), *reason]
    winner, champion = state.result.winner, state.match.winner
    won = winner and named_whole("{} wins!", state, state.player(winner), width)
    verdicts = [won or "It's a draw"]
    if state.phase == "match_over":
        only_game = state.match.games == 1
        if champion:
            won = named_whole("{} wins match", state, state.player(champion), width)
            # In a one-game match, fall back on the shorter "wins!" if this line would scroll.
            verdicts = (
                [won, *verdicts] if not only_game else [won] if len(won) <= width else verdicts
            )
        elif not only_game:
            verdicts.insert(0, "Match is a tie")
    return [*verdicts, *reason, *games_won(state)]


def standings(state: State, width: int) -> list[str]:
    """The places of three or more players, or the best scores of a game for one."""
    lines = [
        named(f"{words.ordinal(place)} {{}}", state, player, width)
        for place, player in words.places(state)
    ]
    for place, best in enumerate(state.best[:_BEST_SHOWN], 1):
        name = f"{'Best' if place == 1 else words.ordinal(place)} {words.to_ascii(best.name)}"
        lines.append(spread(name[: width - len(str(best.score)) - 1], str(best.score), width))
    return lines


def _absence(state: State, player: Player, width: int) -> str:
    return named("{} is away" if player.away else "{} is idle", state, player, width)


def _piece_words(state: State, pick: str) -> str | None:
    for index in marks.cells_of(state, (pick,)):
        cell = state.board.cells[index]
        if cell and (piece := state.pieces.get(cell.piece)):
            return piece.name if cell.count is None else f"{cell.count} {piece.name}"
    return None
