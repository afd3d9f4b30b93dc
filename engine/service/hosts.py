"""Sending tables' questions to plug-in games, so that a table that waits delays no other."""

from collections.abc import Callable
from typing import Any, NamedTuple

from glowboard.host.library import Library
from glowboard.host.loader import GameSpec, Source
from glowboard.host.pool import Pool
from glowboard.host.process import Host, watch_list
from glowboard.protocol.errors import Refusal

# For each plug-in: how many tables get a host of their own, and the most hosts that may run.
OWN_HOSTS, MOST_HOSTS = 4, 8


class Question(NamedTuple):
    function: Callable[..., Any]
    spec: GameSpec
    table: str
    arguments: tuple[Any, ...]


class Unanswered(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class Hosts:
    """A table asks one question at a time. Answers are kept until the input has been applied."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._pools: dict[Source, Pool] = {}
        self._unsent: list[Question] = []
        self._asked: dict[Host, Question] = {}
        self._answers: dict[str, list[tuple[Question, Any]]] = {}
        self._answered: list[str] = []

    def answer(self, function: Callable[..., Any], spec: GameSpec, table: str, *rest: Any) -> Any:
        """A built-in game answers at once. Raises `Unanswered` until a plug-in's answer arrives."""
        if spec.source.is_trusted:
            return function(spec, table, *rest)
        question = Question(function, spec, table, rest)
        for asked, answer in self._answers.get(table, ()):
            if asked == question:
                if isinstance(answer, Refusal):
                    raise answer
                return answer
        raise Unanswered(question)

    def send(self, question: Question, now: float) -> None:
        function, spec, table, arguments = question
        if spec.source not in self._pools:
            self._pools[spec.source] = Pool(Host, OWN_HOSTS, MOST_HOSTS)
        host = self._pools[spec.source].free_host(table, now)
        if host is None:
            self._unsent.append(question)
            return
        try:
            host.ask(self._library.seconds, function, spec, table, *arguments)
            self._asked[host] = question
        except Refusal as refusal:
            self._keep(question, refusal)

    def answered(self, now: float) -> list[str]:
        """The tables whose question has been answered since the last call."""
        for host, question in list(self._asked.items()):
            try:
                with self._library.blaming(question.spec.id):
                    answer = host.poll()
                if answer:
                    self._keep(question, answer.value)
            except Refusal as refusal:
                self._keep(question, refusal)
            if not host.is_busy:
                del self._asked[host]
        if self._answered:
            unsent, self._unsent = self._unsent, []
            for question in unsent:
                self.send(question, now)
        answered, self._answered = self._answered, []
        return answered

    def forget_answers(self, table: str) -> None:
        del self._answers[table]

    def watch_list(self, timeout: float) -> tuple[dict[int, int], float]:
        """The events to wait for, and the longest to wait, before calling `answered`."""
        return watch_list(self._asked, 0 if self._answered else timeout)

    def end_idle(self, now: float) -> None:
        for pool in self._pools.values():
            pool.end_idle(now)

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()

    def _keep(self, question: Question, answer: object) -> None:
        self._answers.setdefault(question.table, []).append((question, answer))
        self._answered.append(question.table)
