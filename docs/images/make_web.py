"""Makes web.png from a real table: run `python -m docs.images.make_web` from the project's root."""

import io
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from tests.support.web import LAPTOP, PHONE, Visitor, live_site

SCALE = 1.25
BEZEL, GAP = 12, 24
BLINK_SAMPLES = 6


def photograph(visitor: Visitor) -> Image.Image:
    """The brightest of a few screenshots, so that the cursor and the edge are caught lit."""
    shots = [Image.open(io.BytesIO(visitor.page.screenshot())) for _ in range(BLINK_SAMPLES)]
    return max(shots, key=lambda shot: sum(shot.convert("L").tobytes())).convert("RGB")


def rounded(image: Image.Image, radius: int) -> Image.Image:
    mask = Image.new("L", (4 * image.width, 4 * image.height))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, *mask.size), 4 * radius, fill=255)
    image.putalpha(mask.resize(image.size))
    return image


def side_by_side(laptop: Image.Image, phone: Image.Image) -> Image.Image:
    handset = Image.new("RGB", ImageOps.expand(phone, BEZEL).size, "#2c3244")
    handset.paste(phone, (BEZEL, BEZEL), rounded(phone, 28))
    picture = Image.new("RGBA", (laptop.width + GAP + handset.width, laptop.height))
    picture.paste(rounded(laptop, 16))
    picture.paste(rounded(handset, 28 + BEZEL), (laptop.width + GAP, 0))
    return picture


def main() -> None:
    with live_site(address="raspberrypi.local:8080") as (site, crowd):
        for device in ("neopixel_grid", "lcd", "ai"):
            site.stack.start_device(device)
            site.client.wait_online(device)
        address = f"http://127.0.0.1:{site.port}"
        phone = crowd.open(f"{address}/#{site.token}", PHONE, device_scale_factor=SCALE)
        phone.sit(1, "Player 1")
        sides = [{}, {"kind": "computer"}]
        site.client.do("new_match", players=sides, moves=["b2", "a3", "c1", "c3"])
        laptop = crowd.open(f"{address}/board#{site.token}", LAPTOP, device_scale_factor=SCALE)
        laptop.page.wait_for_timeout(3000)  # for the opening animation to end
        picture = side_by_side(photograph(laptop), photograph(phone))
    picture.save(Path(__file__).with_name("web.png"), optimize=True)


if __name__ == "__main__":
    main()
