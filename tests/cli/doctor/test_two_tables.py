"""With two tables on one machine, the doctor reports only the one that it was asked about."""

from contextlib import closing

import pytest

from glowboard.cli.doctor import network
from glowboard.cli.main import main
from glowboard.engine.store.writer import Store
from glowboard.protocol.messages import encode
from glowboard.runtime.run_file import RunFile, holding_run_file


@pytest.fixture
def examine(stack, table, monkeypatch, capsys):
    """A table with an LCD is running on the usual port."""
    monkeypatch.setattr(network, "DEFAULT_PORT", stack.port)
    for name in ("GLOWBOARD_BROKER", "SUDO_USER"):
        monkeypatch.delenv(name, raising=False)
    client = stack.client()
    client.publish("tables/main/state", encode(table.state), retain=True)
    client.publish(f"engines/{table.state.engine}", {"online": True}, retain=True)
    path = stack.settings("[devices.lcd]")

    def run(lcd_table="main"):
        client.publish("devices/lcd", {"online": True, "tables": [lcd_table]}, retain=True)
        main(["doctor", "--config", str(path), "--data", str(stack.data)])
        return capsys.readouterr().out

    return run


def test_the_usual_port_is_ours_only_while_an_engine_has_our_data_folder(stack, examine):
    report = examine()
    assert "belongs to another table" in report and "is online" not in report
    with closing(Store(stack.data)):
        assert "'lcd' is online" in examine()
        with holding_run_file(stack.data, RunFile("other.toml", (stack.url,), embedded=True)):
            report = examine()
    assert "belongs to another table" in report and "is online" not in report


def test_a_device_with_our_id_at_another_table_is_not_ours(stack, examine):
    with closing(Store(stack.data)):
        assert "the 'lcd' on this broker belongs to the table 'den'" in examine("den")
