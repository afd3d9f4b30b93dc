"""Each level's wins, draws and losses against a random player and against the level below.

The sides take turns to begin. Games are seeded, and a search is limited by the positions that it
visits, not by the clock, so the results are the same on any machine. On 3×3 and 4×4 no search
reaches that limit. The beginner is a model of a young child: it takes a win in one, sees a threat
three times in four, and otherwise moves at random.
"""

from random import Random

from glowboard.games import Budget
from glowboard.games.library import Library
from glowboard.protocol.state import LEVELS, Options
from tests.support.ai import beginner, duel, level_player, random_player, search_with

# Title, game, options, games in a duel, positions for a move.
BOARDS: list[tuple[str, str, Options, int, int]] = [
    ("Tic-tac-toe 3×3", "tictactoe", {}, 1000, 100_000),
    ("Tic-tac-toe 4×4", "tictactoe", {"width": 4, "height": 4}, 200, 100_000),
    ("Connect Four", "connect4", {}, 20, 10_000),
    ("Reversi", "reversi", {}, 6, 2000),
]


def main() -> None:
    library, search = Library(), search_with()
    for title, game_id, options, games, nodes in BOARDS:
        if game_id not in library.names():
            continue

        def budget(rng: Random, nodes: int = nodes) -> Budget:
            counted = Budget(deadline=nodes, rng=rng)
            counted.clock = lambda: counted.nodes
            return counted

        game, below = library.create(game_id, options), None
        print(f"\n{title}: wins-draws-losses in {games} games, at most {nodes:,} positions a move")
        print(f"{'':8}{'random':>14}{'beginner':>14}{'level below':>14}")
        for level in LEVELS:
            player = level_player(level, search, budget)
            opponents = filter(None, (random_player, beginner, below))
            results = ("-".join(map(str, duel(game, player, each, games))) for each in opponents)
            print(f"{level:8}" + "".join(f"{result:>14}" for result in results), flush=True)
            below = player


if __name__ == "__main__":
    main()
