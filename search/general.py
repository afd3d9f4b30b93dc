"""The search for a game with no solver. It chooses a method by what the game and position offer."""

from contextlib import suppress
from math import inf, log
from typing import Any

from glowboard.games import Budget, OutOfTime, Verdict
from glowboard.games.game import AnyGame
from glowboard.search.deepening import IterativeDeepening, Transpositions
from glowboard.search.mcts import MonteCarlo, Tree

# Alpha-beta with a table visits about this power of the number of ways that a game can go on.
PRUNED_POWER = 0.55
# Past this many positions, deepening pays for itself by the order that it gives to the moves.
MAX_DIRECT_NODES = 20_000
SAMPLE_GAMES = 3
MAX_SAMPLE_PLIES = 60
# A game of few positions can still have too many ways to go on, so a proof always gets a glance.
PROOF_SHARE, GLANCE_SHARE = 0.5, 0.03


class GeneralSearch:
    """Keeps the table or tree of the game that it last searched, for that game's next move."""

    def __init__(self) -> None:
        self._memory: tuple[AnyGame, Transpositions, Tree] | None = None

    def __call__(self, game: AnyGame, position: Any, budget: Budget) -> Verdict[Any]:
        table, tree = self._remembered(game, budget)
        alpha_beta = IterativeDeepening(game, position, budget, table)
        has_evaluation = game.evaluate(position) is not None
        nodes, seconds = (inf, 0.0) if budget.depth else _cost_of_proof(game, position, budget)
        is_within_reach = seconds <= PROOF_SHARE * budget.seconds_left()
        if is_within_reach and nodes <= MAX_DIRECT_NODES:
            with budget.share(PROOF_SHARE):
                if (verdict := alpha_beta.solve()).exact:
                    return verdict
        if has_evaluation:
            return alpha_beta.search()
        with budget.share(PROOF_SHARE if is_within_reach else GLANCE_SHARE):
            if (verdict := alpha_beta.search()).exact:
                return verdict
        return MonteCarlo(game, position, budget, tree).search()

    def monte_carlo(self, game: AnyGame, position: Any, budget: Budget) -> Verdict[Any]:
        return MonteCarlo(game, position, budget, self._remembered(game, budget)[1]).search()

    def _remembered(self, game: AnyGame, budget: Budget) -> tuple[Transpositions, Tree]:
        if budget.depth:  # a lower level must not see further by what another search found
            return {}, Tree()
        if self._memory is None or self._memory[0] is not game:
            self._memory = game, {}, Tree()
        return self._memory[1:]


def _cost_of_proof(game: AnyGame, root: Any, budget: Budget) -> tuple[float, float]:
    """Roughly the positions and seconds that it takes, judged by the choices in random games."""
    began, plies, most_ways = budget.clock(), 0, 1
    with suppress(OutOfTime):
        for _ in range(SAMPLE_GAMES):
            position, ways, last_ply = root, 1, plies + MAX_SAMPLE_PLIES
            while not game.outcome(position):
                moves = game.legal_moves(position)
                ways, plies = ways * len(moves), plies + 1
                if plies > last_ply or PRUNED_POWER * log(ways) > log(1e8):
                    return inf, inf
                position = game.play(position, budget.rng.choice(moves))
                budget.spend()
            most_ways = max(most_ways, ways)
        nodes = most_ways**PRUNED_POWER
        return nodes, nodes * (budget.clock() - began) / plies
    return inf, inf
