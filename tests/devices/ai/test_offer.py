from glowboard.devices.ai.offer import ENGINE_SECONDS, Offer


def test_a_table_that_is_never_read_is_withdrawn_soon_after_an_engine_is_heard():
    offer = Offer(["main", "den"], now=0)
    assert offer.tables_to_announce((), 0) == ("main", "den")
    offer.hear_engine(1)
    offer.hear_state("den")
    assert offer.tables_to_announce((), 1) is None
    assert offer.due_at < 1.5
    assert offer.tables_to_announce((), offer.due_at) == ("den",)
    offer.hear_state("main")
    assert offer.tables_to_announce((), 9) == ("main", "den")
    assert offer.tables_to_announce(("late",), 10) == ("main", "den")


def test_a_login_that_reads_nothing_lists_nothing():
    assert Offer(["main"], now=0).tables_to_announce((), ENGINE_SECONDS) == ()


def test_a_thousand_states_cause_few_announcements():
    tables = [f"t{number}" for number in range(1000)]
    offer, announced = Offer(tables, now=0), []
    for index, table in enumerate(tables):
        offer.hear_state(table)
        announced += filter(None, [offer.tables_to_announce((), 10 + index / 1000)])
    assert len(announced) < 10
    assert announced[-1] == tuple(tables)
