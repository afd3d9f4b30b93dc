"""Home Assistant's own core and MQTT integration, with no web server. Runs in its environment.

Writes every entity's state to states.json, and makes the service call in any call.json.
"""

import asyncio
import json
import logging
import sys
from pathlib import Path
from types import MappingProxyType

from homeassistant import bootstrap, config_entries, const, core, loader


async def main(port, username, password):
    print("Home Assistant", const.__version__, flush=True)
    hass = core.HomeAssistant(str(Path("hass").absolute()))
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    hass.config.components.update({"http", "file_upload"})
    Path("hass").mkdir(exist_ok=True)
    Path("hass/configuration.yaml").touch()
    login = {"username": username, "password": password}
    entry = config_entries.ConfigEntry(
        domain="mqtt",
        data={"broker": "127.0.0.1", "port": int(port), "protocol": "5", **login},
        options={},
        title="Broker",
        source="user",
        version=2,
        minor_version=1,
        unique_id=None,
        discovery_keys=MappingProxyType({}),
        subentries_data=None,
    )
    await hass.config_entries.async_add(entry)
    await hass.async_start()
    call, written = Path("call.json"), Path("states.new")
    while True:
        states = {each.entity_id: [each.state, each.attributes] for each in hass.states.async_all()}
        written.write_text(json.dumps(states))
        written.replace("states.json")
        if call.exists():
            await hass.services.async_call(*json.loads(call.read_text()), blocking=True)
            call.unlink()
        await asyncio.sleep(0.05)


logging.basicConfig(level=logging.WARNING)
asyncio.run(main(*sys.argv[1:]))
