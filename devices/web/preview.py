"""One page that shows a state's board as a phone does, and needs no server."""

import json
from base64 import b64encode
from pathlib import Path

from glowboard.protocol.messages import encode
from glowboard.protocol.state import State

_STATIC = Path(__file__).with_name("static")
_PAGE = """<!doctype html>
<meta charset="utf-8">
<title>Glowboard preview</title>
<style>{styles}</style>
<div id="board" style="container-type: size; width: 390px; height: 440px; margin: 16px"></div>
<script type="importmap">{imports}</script>
<script type="module">
import {{ patch }} from "dom.js";
import {{ grid }} from "grid.js";
import state from "state.js";
patch(document.getElementById("board"), [grid(state, {{ active: true }})]);
</script>
"""


def page_for(state: State) -> str:
    """Browsers will not import modules from local files, so each script is a `data:` URL."""
    scripts = {
        each.name: each.read_bytes().replace(b'from "./', b'from "')
        for each in _STATIC.glob("*.js")
    }
    scripts["state.js"] = b"export default " + encode(state)
    imports = {
        name: f"data:text/javascript;base64,{b64encode(code).decode()}"
        for name, code in scripts.items()
    }
    styles = "".join((_STATIC / name).read_text("utf-8") for name in ("base.css", "grid.css"))
    return _PAGE.format(styles=styles, imports=json.dumps({"imports": imports}))
