"""Connect Four's solver: a proof if time allows, else an estimate."""

from contextlib import suppress
from functools import cached_property
from math import inf

from glowboard.games import Budget, OutOfTime, Solver, Verdict
from glowboard.games.connect4 import book
from glowboard.games.connect4 import prover as interpreted
from glowboard.games.connect4.bitboard import Bitboard, Discs
from glowboard.games.connect4.compiled import MAX_BITS, compiled_prover
from glowboard.games.connect4.lookahead import Lookahead
from glowboard.games.connect4.proof import Proof

TABLE_BYTES = 2_000_000
# Without a book, no proof is tried above `MAX_PROVABLE_CELLS` free cells, and a proof gets less
# time above `EASILY_PROVABLE_CELLS`. The compiled prover adds `COMPILED_REACH` to both limits.
MAX_PROVABLE_CELLS, EASILY_PROVABLE_CELLS, COMPILED_REACH = 34, 26, 6
# The share of the time left after a proof that goes on choosing among moves of equal value.
# A lost position in the opening gets more, since the second player often has to defend one.
REFINING_SHARE, DEFENDING_SHARE = 0.05, 0.3


class ConnectFourSolver(Solver[Discs, int]):
    def __init__(self, bitboard: Bitboard, use_compiled: bool = True) -> None:
        self._bitboard = bitboard
        self._size = width, height = len(bitboard.columns), bitboard.stride - 1
        self._missing: list[str] = []
        self._books: dict[int, book.Book] = {}
        self._compiled = None
        if use_compiled and width * bitboard.stride <= MAX_BITS:
            self._compiled = compiled_prover()
            if not self._compiled:
                self._missing.append(
                    "its prover is not compiled, so `best` can miss a win: install a C compiler "
                    "and Python's headers (sudo apt install gcc python3-dev), then install "
                    "Glowboard again (make clean play)"
                )
        if (width, height) == (book.WIDTH, book.HEIGHT):
            try:
                self._books = book.open_books()
            except book.MissingBook as error:
                self._missing.append(
                    f"it has no opening book ({error}), so `best` can miss a win: "
                    "pip install --force-reinstall bitbully-databases"
                )

        self.speed = 3_000_000 if self._compiled and self._books else 80_000

    def missing(self) -> list[str]:
        return self._missing

    def search(self, position: Discs, budget: Budget) -> Verdict[int]:
        lookahead = Lookahead(self._bitboard, position, budget)
        # A search of limited depth is meant to be fallible, so it sees no book and no proof.
        provable = budget.depth is None and not lookahead.verdict.exact
        if provable and (share := self._proving_share(lookahead.free, budget)):
            proof = Proof(self.prover, self._bitboard, position, lookahead.order, budget)
            with budget.share(share):
                proof.solve()
            if proof.value is not None:
                defends_in_book = proof.value < 0 and self.prover.reaches_book(lookahead.free)
                with budget.share(DEFENDING_SHARE if defends_in_book else REFINING_SHARE):
                    proof.refine()
                return Verdict(proof.move, proof.value, exact=True)
            lookahead.keep(proof.candidates)
        with suppress(OutOfTime):
            lookahead.deepen(lookahead.free if budget.depth is None else budget.depth)
        return lookahead.verdict

    def _proving_share(self, free: int, budget: Budget) -> float:
        free -= COMPILED_REACH if self._compiled else 0
        if self._books or free <= EASILY_PROVABLE_CELLS or budget.deadline == inf:
            return 0.9
        return 0.5 if free <= MAX_PROVABLE_CELLS else 0

    @cached_property
    def prover(self) -> interpreted.Prover:
        """Made when first needed, since the lower levels can do without its table."""
        form, nodes_per_check = (self._compiled, 1024) if self._compiled else (interpreted, 128)
        made: interpreted.Prover = form.Prover(
            *self._size, TABLE_BYTES, nodes_per_check, self._books
        )
        return made
