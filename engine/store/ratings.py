"""Totals and ratings from a run of results, by openskill's Plackett-Luce model."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec import Struct

from glowboard.protocol.messages import Standing

Player = TypeVar("Player")

FIRST_RATING = 1000
_POINTS_PER_MU = 40


class Score(Struct, array_like=True):
    """`mu` is the model's estimate of a player's skill, and `sigma` is its uncertainty."""

    mu: float = 25.0
    sigma: float = 25.0 / 3
    wins: int = 0
    draws: int = 0
    losses: int = 0

    def standing(self, name: str) -> Standing:
        """The rating is a low estimate of skill, so that one lucky win counts for little."""
        rating = round(FIRST_RATING + _POINTS_PER_MU * (self.mu - 3 * self.sigma))
        points = self.wins + self.draws / 2
        return Standing(name, points, self.wins, self.draws, self.losses, rating)


def add_results(
    scores: dict[Player, Score], results: Iterable[Sequence[tuple[Player, int]]]
) -> None:
    """Each result is a game's players, with their places.

    First place is a win, or a draw if it is shared. Any other is a loss.
    """
    from openskill.models import PlackettLuce

    model = PlackettLuce()
    for result in results:
        is_shared = sum(place == 1 for _, place in result) > 1
        # After a merge one player can have several seats, and is rated by the best place.
        best: dict[Player, int] = {}
        for player, place in result:
            score = scores.setdefault(player, Score())
            score.wins += place == 1 and not is_shared
            score.draws += place == 1 and is_shared
            score.losses += place > 1
            best[player] = min(place, best.get(player, place))
        if len(best) > 1:
            teams = [[model.rating(scores[each].mu, scores[each].sigma)] for each in best]
            for player, [rated] in zip(best, model.rate(teams, [*best.values()]), strict=True):
                scores[player].mu, scores[player].sigma = rated.mu, rated.sigma
