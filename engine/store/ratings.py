"""Totals and ratings from a run of results, by openskill's Plackett-Luce model."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec import Struct

from glowboard.protocol.messages import Standing

Player = TypeVar("Player")

FIRST_RATING = 1000
_POINTS_PER_MU = 40
_RANKS: dict[int | None, list[float]] = {1: [1, 2], 2: [2, 1], None: [1, 1]}


class Score(Struct, array_like=True):
    """`mu` is the model's estimate of a player's skill, and `sigma` its doubt."""

    mu: float = 25.0
    sigma: float = 25.0 / 3
    wins: int = 0
    draws: int = 0
    losses: int = 0

    def standing(self, name: str) -> Standing:
        """The rating is a skill that the player almost surely has, so one lucky win is little."""
        rating = round(FIRST_RATING + _POINTS_PER_MU * (self.mu - 3 * self.sigma))
        points = self.wins + self.draws / 2
        return Standing(name, points, self.wins, self.draws, self.losses, rating)


def add_results(
    scores: dict[Player, Score], results: Iterable[tuple[Player, Player, int | None]]
) -> None:
    """Each result is two players and which of them won: 1, 2, or None for a draw."""
    from openskill.models import PlackettLuce

    model = PlackettLuce()
    for *players, winner in results:
        pair = [scores.setdefault(player, Score()) for player in players]
        for seat, score in enumerate(pair, start=1):
            score.wins += winner == seat
            score.draws += winner is None
            score.losses += winner == 3 - seat
        if pair[0] is not pair[1]:
            teams = [[model.rating(score.mu, score.sigma)] for score in pair]
            for score, [rated] in zip(pair, model.rate(teams, list(_RANKS[winner])), strict=True):
                score.mu, score.sigma = rated.mu, rated.sigma
