"""A table's events, for devices that react to what happens rather than show what is."""

from collections.abc import Callable
from functools import partial

from glowboard.devices.common.session import Session
from glowboard.protocol.connection import Message
from glowboard.protocol.messages import Event, decode


def watch_events(session: Session, callback: Callable[[str, Event], None]) -> None:
    """Call `callback(table, event)` as each event happens. Missed events are not replayed.

    >>> def run(settings, session):
    ...     watch_events(session, lambda table, event: print(event.type))
    """

    def hear(table: str, message: Message) -> None:
        if not message.retained and (event := decode(message.payload, Event)):
            callback(table, event)

    for table in session.tables:
        session.listen(session.topics.events(table), partial(hear, table))
