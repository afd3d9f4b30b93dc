"""The built-in chess search: iterative alpha-beta with quiescence and a transposition table."""

from collections.abc import Iterator
from contextlib import suppress

import chess

from glowboard.games import Budget, OutOfTime, Verdict
from glowboard.games.chess.evaluation import VALUES, as_value, centipawns
from glowboard.games.chess.position import FIFTY_MOVES, Position, Setup, board_at, setup_of

# Giving mate scores this less the moves that it takes, so that a sooner one is worth more.
MATE = 100_000
MAX_PLY = 64
MATE_THRESHOLD = MATE - 2 * MAX_PLY
MAX_TRANSPOSITIONS = 30_000
NODES_PER_CHECK = 64
# The futility margin: more than a quiet move is likely to gain.
MARGIN = 150
# Nothing is skipped or reduced this near the leaves, so a search this deep sees every mate in two.
FULL_WIDTH = 3


class Search:
    """One position, searched ever deeper until the budget is spent."""

    def __init__(self, position: Position, budget: Budget) -> None:
        self._board, self._budget = board_at(position), budget
        self._seen = {*position.earlier, position.setup}
        self._transpositions: dict[Setup, tuple[int, int, int, chess.Move | None]] = {}
        self._killers: dict[int, chess.Move] = {}
        self._history = [0] * 64 * 64
        self._nodes = 0

    def run(self) -> Verdict[str]:
        moves = list(self._board.legal_moves)
        self._budget.rng.shuffle(moves)
        moves.sort(key=self._static_score, reverse=True)
        score = self._static_score(moves[0])
        with suppress(OutOfTime):
            for depth in range(1, min(self._budget.depth or MAX_PLY, MAX_PLY) + 1):
                self._budget.spend()
                for move, score in self._improvements(list(moves), depth):  # noqa: B007
                    moves.remove(move)
                    moves.insert(0, move)
                if MATE - abs(score) <= depth:
                    return Verdict(moves[0].uci(), 1 if score > 0 else -1, exact=True)
        # A mate found part of the way through is certain, but being mated is not.
        won = score > MATE_THRESHOLD
        return Verdict(moves[0].uci(), 1 if won else as_value(score), exact=won)

    def _static_score(self, move: chess.Move) -> int:
        self._board.push(move)
        score = MATE - 1 if self._board.is_checkmate() else -centipawns(self._board)
        self._board.pop()
        return score

    def _improvements(
        self, moves: list[chess.Move], depth: int
    ) -> Iterator[tuple[chess.Move, int]]:
        """Each move that beats all before it, so that a search cut short still counts."""
        best = -MATE
        for move in moves:
            self._board.push(move)
            score = best + 1
            if best > -MATE:
                score = -self._search(depth - 1, 1, -best - 1, -best)
            if score > best:
                score = -self._search(depth - 1, 1, -MATE, -best)
            self._board.pop()
            if score > best:
                best = score
                yield move, score

    def _search(self, depth: int, ply: int, alpha: int, beta: int) -> int:
        board = self._board
        setup = setup_of(board)
        # One repetition counts as a draw, since the same moves could repeat it again.
        if setup in self._seen or board.is_insufficient_material():
            return 0
        if board.halfmove_clock >= FIFTY_MOVES and not board.is_checkmate():
            return 0
        in_check = board.is_check()
        if depth <= 0 or ply >= MAX_PLY:
            return self._quiescence(ply, alpha, beta, in_check)
        self._count()
        known_depth, low, high, best_move = self._transpositions.get(setup, (0, 0, 0, None))
        if known_depth >= depth:
            low, high = _shifted(low, -ply), _shifted(high, -ply)
            if low >= beta or high <= alpha or low == high:
                return low if low >= beta else high
        static = -MATE if in_check else centipawns(board)
        if (
            beta - alpha == 1
            and abs(beta) < MATE_THRESHOLD
            and static >= beta
            and self._has_pieces()
        ):
            if depth == 1 and static - MARGIN >= beta:
                return static - MARGIN
            if depth >= FULL_WIDTH and self._null_move_cutoff(depth, ply, beta):
                return beta
        self._seen.add(setup)
        best, best_move = self._try_moves(depth, ply, alpha, beta, in_check, best_move)
        self._seen.remove(setup)
        if best_move is None:
            return ply - MATE if in_check else 0
        if len(self._transpositions) >= MAX_TRANSPOSITIONS:
            self._transpositions.clear()
        low, high = best if best > alpha else -MATE, best if best < beta else MATE
        self._transpositions[setup] = depth, _shifted(low, ply), _shifted(high, ply), best_move
        return best

    def _try_moves(
        self, depth: int, ply: int, alpha: int, beta: int, in_check: bool, first: chess.Move | None
    ) -> tuple[int, chess.Move | None]:
        board, best, best_move = self._board, -MATE, None
        for tried, move in enumerate(self._ordered(first, ply)):
            quiet = not (move.promotion or board.is_capture(move))
            board.push(move)
            checks = board.is_check()
            ahead = depth if checks and not in_check and ply < 6 else depth - 1
            score = alpha + 1
            if tried >= 3 and depth >= FULL_WIDTH and quiet and not (in_check or checks):
                score = -self._search(ahead - 1, ply + 1, -alpha - 1, -alpha)
            if score > alpha:
                score = -self._search(ahead, ply + 1, -beta, -alpha)
            board.pop()
            if score > best:
                best, best_move, alpha = score, move, max(alpha, score)
                if best >= beta:
                    if quiet:
                        self._killers[ply] = move
                        self._history[move.from_square * 64 + move.to_square] += depth * depth
                    break
        return best, best_move

    def _quiescence(self, ply: int, alpha: int, beta: int, in_check: bool) -> int:
        """Quiescence: play out the captures, so that no position is judged in mid-exchange."""
        self._count()
        board = self._board
        if in_check and ply < MAX_PLY:
            best = static = ply - MATE
            moves = sorted(board.generate_legal_moves(), key=self._gain, reverse=True)
        else:
            if not self._has_pieces() and not any(board.generate_legal_moves()):
                return 0
            best = static = centipawns(board)
            if best >= beta or ply >= MAX_PLY:
                return best
            moves = self._captures()
        for move in moves:
            alpha = max(alpha, best)
            if not in_check and (upper_bound := static + self._gain(move) + MARGIN) <= alpha:
                return max(best, upper_bound)
            if not in_check and self._is_losing_capture(move):
                continue
            board.push(move)
            best = max(best, -self._quiescence(ply + 1, -beta, -alpha, board.is_check()))
            board.pop()
            if best >= beta:
                break
        return best

    def _null_move_cutoff(self, depth: int, ply: int, beta: int) -> bool:
        """Whether the side to move would do well enough even if it missed its turn."""
        if not self._board.peek():
            return False
        self._board.push(chess.Move.null())
        score = -self._search(depth - 3, ply + 1, -beta, 1 - beta)
        self._board.pop()
        return score >= beta

    def _ordered(self, first: chess.Move | None, ply: int) -> Iterator[chess.Move]:
        """The likeliest moves first, in stages, since an early one often ends the search."""
        board, history = self._board, self._history
        if first:
            yield first
        captures = self._captures()
        losing = [move for move in captures if self._is_losing_capture(move)]
        yield from (move for move in captures if move != first and move not in losing)
        killer = self._killers.get(ply)
        if killer and killer != first and killer not in captures and board.is_legal(killer):
            yield killer
        yield from (move for move in losing if move != first)
        done = {first, killer, *captures}
        rest = [move for move in board.generate_legal_moves() if move not in done]
        rest.sort(key=lambda move: history[move.from_square * 64 + move.to_square], reverse=True)
        yield from rest

    def _captures(self) -> list[chess.Move]:
        """Captures and queening moves: the greatest gain first, made by the least piece."""
        board = self._board
        moves = list(board.generate_legal_captures())
        seventh = chess.BB_RANK_7 if board.turn == chess.WHITE else chess.BB_RANK_2
        if pawns := board.pawns & board.occupied_co[board.turn] & seventh:
            pushes = board.generate_legal_moves(pawns, ~board.occupied & chess.BB_BACKRANKS)
            moves += [move for move in pushes if move.promotion == chess.QUEEN]
        moves.sort(key=lambda move: (-self._gain(move), board.piece_type_at(move.from_square)))
        return moves

    def _gain(self, move: chess.Move) -> int:
        taken = self._board.piece_type_at(move.to_square) or 0
        return VALUES[taken] + VALUES[move.promotion or 0]

    def _is_losing_capture(self, move: chess.Move) -> bool:
        """Whether it gives a piece for a lesser one that is defended."""
        board = self._board
        stake = VALUES[board.piece_type_at(move.from_square) or 0]
        return stake > self._gain(move) + 100 and board.is_attacked_by(
            not board.turn, move.to_square
        )

    def _has_pieces(self) -> bool:
        """Whether it has more than a king and pawns. Without that, zugzwang is likely."""
        board = self._board
        return bool(board.occupied_co[board.turn] & ~board.kings & ~board.pawns)

    def _count(self) -> None:
        self._nodes += 1
        if not self._nodes % NODES_PER_CHECK:
            self._budget.spend(NODES_PER_CHECK)


def _shifted(score: int, plies: int) -> int:
    """Stored mates count plies from their own position, and the search counts from the root."""
    return (
        score + plies
        if score > MATE_THRESHOLD
        else score - plies
        if score < -MATE_THRESHOLD
        else score
    )
