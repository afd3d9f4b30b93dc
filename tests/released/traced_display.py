"""`glowboard` for the release's Python. A display also prints each state that it has drawn."""

import sys

from glowboard.cli.main import main
from glowboard.devices.common import display

serve = display.serve


def serve_traced(original, session):
    drawn = set()

    def draw(scene, now):
        frame = original.draw(scene, now)
        if (state := scene.view.live) and state.seq not in drawn:
            drawn.add(state.seq)
            print(f"drew {state.seq}", flush=True)
        return frame

    serve(original._replace(draw=draw), session)


if __name__ == "__main__":
    display.serve = serve_traced
    sys.exit(main())
