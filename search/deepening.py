"""The general alpha-beta search: iterative deepening with a transposition table."""

from contextlib import suppress
from math import inf
from typing import Any

from glowboard.games import Budget, OutOfTime, Verdict
from glowboard.games.game import AnyGame
from glowboard.search.depth_first import MAX_DEPTH, PROVEN, WIN

TRANSPOSITION_BYTES = 8 * 2**20
NODES_PER_CHECK = 16
# Depth is counted in quarters of a turn. A move that is forced, or that earns another, costs one
# quarter, so that a search seldom stops in the middle of an exchange or of a side's turn.
TURN = 4
NULL_WINDOW = 1e-9
DECIDED = PROVEN / 2  # a score beyond this is a win or a loss, and counts plies

# By position: the depth searched, which is infinite if no leaf was estimated; the least and the
# most that it scores, with wins counted from that position; and its best move.
Transpositions = dict[Any, tuple[float, float, float, Any]]


class IterativeDeepening:
    """One search of one unfinished position. Of equally good `moves` it takes one at random.

    Below the root it tries the table's move, then the last two that refuted a line at the same
    ply, then the rest in the game's own order. `table` may come from an earlier search of the game.
    """

    def __init__(
        self, game: AnyGame, root: Any, budget: Budget, table: Transpositions | None = None
    ) -> None:
        self.moves = list(game.legal_moves(root))
        budget.rng.shuffle(self.moves)
        self._game = game
        self._root = root
        self._budget = budget
        self._table = {} if table is None else table
        self._capacity = TRANSPOSITION_BYTES // (400 + 8 * game.width * game.height)
        self._killers: list[tuple[Any, ...]] = [()] * (MAX_DEPTH + 1)
        self._estimates = 0
        self._unchecked = 0
        self._best = 0.0

    def search(self) -> Verdict[Any]:
        """Look one turn further each round, until the value is exact or the time is up."""
        exact = False
        with suppress(OutOfTime):
            for turns in range(1, min(self._budget.depth or MAX_DEPTH, MAX_DEPTH) + 1):
                self._search_root(turns * TURN, -inf, inf)
                exact = not self._estimates
                # A win found beyond the full depth may not be the fastest, nor a loss the slowest.
                if exact or abs(self._best) >= WIN - turns - 1:
                    break
        return self._verdict(exact)

    def solve(self) -> Verdict[Any]:
        """Go straight to the end of the game, which is quicker where that is within reach.

        Raises `OutOfTime`.
        """
        self._search_root(MAX_DEPTH * TURN, -NULL_WINDOW, NULL_WINDOW)
        if self._best:
            self._search_root(MAX_DEPTH * TURN, -inf, inf)
        return self._verdict(exact=not self._estimates)

    def _verdict(self, exact: bool) -> Verdict[Any]:
        self._budget.nodes += self._unchecked
        self._unchecked = 0
        if abs(self._best) >= PROVEN:
            return Verdict(self.moves[0], 1 if self._best > 0 else -1, exact=True)
        return Verdict(self.moves[0], self._best, exact)

    def _search_root(self, depth: int, alpha: float, beta: float) -> None:
        """Bring the best move to the front as soon as it is found, in case the time runs out."""
        game, side = self._game, self._game.to_move(self._root)
        self._budget.spend()
        self._estimates, best = 0, -inf
        for index, move in enumerate(self.moves[:]):
            child, floor = game.play(self._root, move), max(alpha, best)
            score = inf
            try:
                if index:
                    score = self._score(child, side, 1, depth, TURN, floor, floor + NULL_WINDOW)
                if score > floor:
                    score = self._score(child, side, 1, depth, TURN, floor, beta)
            except OutOfTime:
                if best <= -PROVEN < self._best:  # all before it lose, and it may not
                    self.moves.insert(0, self.moves.pop(index))
                raise
            if score > best:
                best = score
                self.moves.insert(0, self.moves.pop(index))
                # That one move loses says nothing yet of the others.
                if score > -PROVEN:
                    self._best = score
                if score >= beta:
                    break
        self._best = best

    def _score(
        self, position: Any, mover: int, ply: int, depth: int, cost: int, alpha: float, beta: float
    ) -> float:
        """The score of a position for `mover`, who has just moved there at a `cost` in depth.

        It runs for every position visited, so it is one function: calls are most of the time.
        """
        game = self._game
        self._unchecked += 1
        if self._unchecked == NODES_PER_CHECK:
            self._unchecked = 0
            self._budget.spend(NODES_PER_CHECK)
        if outcome := game.outcome(position):
            winner = outcome.winner
            return 0 if winner is None else WIN - ply if winner == mover else ply - WIN
        side = game.to_move(position)
        if side == mover:
            sign, depth = 1, depth - 1
        else:
            sign, depth, alpha, beta = -1, depth - cost, -beta, -alpha
        if depth <= 0 or ply == MAX_DEPTH:
            self._estimates += 1
            return sign * (game.evaluate(position) or 0)
        if alpha >= WIN - ply - 1:  # no win from here is as fast as one already found
            return sign * alpha

        likely = self._killers[ply]
        if entry := self._table.get(position):
            searched, low, high, move = entry
            if low > DECIDED or low < -DECIDED:
                low += -ply if low > 0 else ply
            if high > DECIDED or high < -DECIDED:
                high += -ply if high > 0 else ply
            if low >= beta and low >= PROVEN:
                return sign * low
            if high <= alpha and high <= -PROVEN:
                return sign * high
            if searched >= depth and (low >= beta or high <= alpha or low == high):
                self._estimates += searched != inf
                return sign * (low if low >= beta else high)
            likely = (*likely, move)
        moves = list(game.legal_moves(position))
        for move in likely:
            if move in moves:
                moves.insert(0, moves.pop(moves.index(move)))

        cost = TURN if len(moves) > 1 else 1
        estimates, best, best_move, floor = self._estimates, -inf, None, alpha
        is_wide = beta - alpha > 3 * NULL_WINDOW and depth > TURN
        for move in moves:
            child = game.play(position, move)
            if is_wide and best_move is not None:
                # It is cheaper to show that a move is no better than to find its score.
                score = self._score(child, side, ply + 1, depth, cost, floor, floor + NULL_WINDOW)
                if floor < score < beta:
                    score = self._score(child, side, ply + 1, depth, cost, floor, beta)
            else:
                score = self._score(child, side, ply + 1, depth, cost, floor, beta)
            if score > best:
                best, best_move = score, move
                if score >= beta:
                    if move not in (killers := self._killers[ply])[-1:]:
                        self._killers[ply] = (*killers[-1:], move)
                    break
                if score > floor:
                    floor = score

        if len(self._table) >= self._capacity:
            self._make_room()
        from_here = best + ply if best > DECIDED else best - ply if best < -DECIDED else best
        self._table[position] = (
            inf if self._estimates == estimates else depth,
            from_here if best > alpha else -inf,
            from_here if best < beta else inf,
            best_move,
        )
        return sign * best

    def _make_room(self) -> None:
        """Keep the newer of the entries that took most work, up to a third of the table."""
        deep = [item for item in self._table.items() if item[1][0] > 2 * TURN]
        self._table.clear()
        self._table.update(deep[-(self._capacity // 3 + 1) :])
