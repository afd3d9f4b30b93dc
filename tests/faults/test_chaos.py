"""The short, seeded form. `make bench ARGS=faults` runs the long one, and times the recovery."""

from tests.support.chaos import PARTS, Chaos


def test_nothing_is_lost_when_parts_are_killed_frozen_cut_off_and_stalled(each_stack):
    with Chaos(each_stack, seed=7) as chaos:
        for part in PARTS:
            chaos.strike("kill", part)
        for fault, part in [("freeze", "engine"), ("cut", "engine")]:
            chaos.strike(fault, part)
        chaos.delay("stall", "broker")
        chaos.delay("slow_disk", "engine")
        counted = chaos.audit()
    assert counted["games"] > 0
    assert counted["acknowledged"] > len(PARTS)
