import socket

from glowboard.runtime.ports import usual_or_free
from tests.support.machine import free_port


def test_a_usual_port_that_is_taken_gives_way_to_a_free_one():
    usual = free_port()
    assert usual_or_free(usual) == usual
    with socket.create_server(("127.0.0.1", usual)):
        socket.create_server(("127.0.0.1", usual_or_free(usual))).close()
