import json

import pytest

from glowboard.engine.service.admission import Gate
from glowboard.engine.table.settings import EngineSettings
from glowboard.protocol.errors import Refusal


@pytest.fixture
def gate():
    return Gate(EngineSettings())


def fates(gate, count, now=0.0, table="main", device="pad", **fields):
    payload = json.dumps({"type": "sync", **fields}).encode()
    requests = [gate.admit(table, device, payload, now) for _ in range(count)]
    return [
        each and (each.content.code if isinstance(each.content, Refusal) else "ok")
        for each in requests
    ]


def test_past_200_a_second_a_sender_is_told_once(gate):
    assert fates(gate, 203) == ["ok"] * 200 + ["rate_limited", None, None]
    assert fates(gate, 101, now=0.5) == ["ok"] * 100 + [None]


def test_an_input_with_an_id_is_always_answered(gate):
    assert fates(gate, 203, id="x")[200:] == ["rate_limited"] * 3


def test_a_flood_costs_other_senders_and_tables_nothing(gate):
    fates(gate, 5000)
    assert fates(gate, 1, device="other") == fates(gate, 1, table="den") == ["ok"]


def test_a_device_and_its_guests_share_500(gate):
    results = [fate for guest in "abc" for fate in fates(gate, 200, guest=guest)]
    assert results.count("ok") == 500


def test_garbage_counts_against_the_limit(gate):
    assert fates(gate, 202, type="nonsense")[199:] == ["bad_input", "rate_limited", None]


def test_senders_that_have_gone_quiet_are_forgotten(gate):
    for number in range(1000):
        fates(gate, 1, device=f"pad{number}")
    gate.forget_idle(now=1.0)
    assert len(gate) == 0


def test_long_openings_are_refused_only_when_they_pile_up(gate):
    opening = {"type": "new_match", "moves": ["e2e4"] * 200, "id": "x"}
    one_by_one = [fates(gate, 1, now=step / 50, **opening) for step in range(50)]
    assert one_by_one == [["ok"]] * 50
    assert fates(gate, 5, now=1, **opening) == ["ok"] * 3 + ["rate_limited"] * 2
    assert fates(gate, 1, now=1.5, **opening) == ["rate_limited"]
    assert fates(gate, 1, now=1.5) == fates(gate, 1, now=2, **opening) == ["ok"]
