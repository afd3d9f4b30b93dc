import json

import pytest

from glowboard.protocol import roster as limits
from glowboard.protocol.announcer import Announcer
from glowboard.protocol.connection import Message
from glowboard.protocol.errors import UserError
from glowboard.protocol.messages import Presence
from glowboard.protocol.roster import Roster


def said(online=True, **fields):
    return json.dumps({"online": online, **fields}).encode()


@pytest.fixture
def announcer():
    return Announcer("glowboard/devices/lcd", "a device called 'lcd'", Presence(online=True), now=0)


def hear(announcer, payload, retained=False):
    return announcer.must_repeat(Message(announcer.topic, payload, retained), now=100)


def test_an_older_process_with_our_id_stops_us_but_its_replay_does_not(announcer):
    elder = said(instance="other", uptime=101)
    assert not hear(announcer, elder, retained=True)
    with pytest.raises(UserError, match="'lcd' is already running"):
        hear(announcer, elder)


@pytest.mark.parametrize(
    "payload", [said(instance="other", uptime=1), said(False, instance="other"), b"junk", b""]
)
def test_anything_else_on_our_topic_is_answered_at_once(announcer, payload):
    assert hear(announcer, payload)


def test_our_own_echo_needs_no_answer_but_our_own_late_will_does(announcer):
    assert not hear(announcer, announcer.beat(100))
    assert hear(announcer, announcer.will.payload)


def test_of_two_processes_of_one_age_the_first_by_instance_stays(announcer):
    assert all(hear(announcer, said(instance="~last", uptime=99)) for _ in range(9))
    assert all(hear(announcer, said(instance="!first", uptime=99)) for _ in range(4))
    with pytest.raises(UserError):
        hear(announcer, said(instance="!first", uptime=99))


@pytest.mark.parametrize("echoes", [True, False])
def test_a_process_blames_the_acl_only_if_a_second_presence_is_lost_too(announcer, caplog, echoes):
    announcer.expect_echo(now=0)
    announcer.beat(now=0)
    announcer.check_echo(now=6)
    assert announcer.is_due(now=6) and not caplog.text
    if echoes:
        hear(announcer, announcer.beat(now=6))
    announcer.check_echo(now=11)
    assert ("ACL" in caplog.text) != echoes


def test_an_echo_that_waits_behind_a_long_replay_is_not_missed(announcer, caplog):
    announcer.expect_echo(now=0)
    for now in range(60):
        announcer.postpone_echo(now)
        announcer.check_echo(now + 1)
    assert not caplog.text


def test_three_missed_beats_mean_offline():
    roster = Roster(now=0)
    assert roster.hear("lcd", said(heartbeat=10, uptime=0), now=0)
    assert not roster.hear("lcd", said(heartbeat=10, uptime=10), now=10)
    roster.hear("simple", said(), now=0)
    assert not roster.expire(now=39)
    assert list(roster.expire(now=40)) == ["lcd"]
    assert (roster.offline_since("lcd"), roster.is_online("simple")) == (40, True)


def test_a_replaced_process_s_will_is_ignored():
    roster = Roster(now=0)
    roster.hear("lcd", said(instance="new"), now=0)
    roster.hear("lcd", said(False, instance="old"), now=1)
    assert roster.is_online("lcd")


def test_after_a_reconnection_only_those_heard_again_stay_online():
    roster = Roster(now=0)
    for member in ("there", "lost"):
        roster.hear(member, said(), now=0)
    roster.expect_heartbeats(now=5)
    roster.hear("there", said(), now=5)
    assert list(roster.expire(now=35)) == ["lost"]


def test_the_roster_is_bounded_in_members_and_in_what_they_list():
    roster = Roster(now=0)
    for number in range(limits.MAX_MEMBERS + 50):
        roster.hear(f"d{number}", said(tables=["main"]), now=0)
    assert len(roster) == len(list(roster.serving("main"))) == limits.MAX_MEMBERS
    crowd = said(guests=[f"g{number}" for number in range(5000)])
    for number in range(100):
        roster.hear(f"gateway{number}", crowd, now=0)
    assert len(roster) <= limits.MAX_LISTED_NAMES // 5000


def test_a_field_of_the_wrong_type_costs_only_that_field():
    roster = Roster(now=0)
    roster.hear("bot", said(role="ai", games=["chess"], phone="Pixel", levels=None), now=0)
    assert roster.presence("bot") == Presence(online=True, role="ai", games=("chess",))
    assert not roster.hear("other", b'{"online": "yes"}', now=0)


@pytest.mark.parametrize(
    ("member", "fields", "name"),
    [("ant", {"name": " Ant "}, "Ant"), ("ant", {"name": " "}, "ant"), ("a" * 64, {}, "a" * 24)],
)
def test_a_members_name_is_always_one_that_a_player_may_have(member, fields, name):
    roster = Roster(now=0)
    roster.hear(member, said(**fields), now=0)
    assert roster.name_of(member) == name
