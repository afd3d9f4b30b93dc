// An LED panel. Each layer is a canvas of one pixel an LED; the style sheet makes them glow.

import { h } from "./dom.js";

// A real LED at a tenth of its power is still plain to see, which a screen's pixel is not.
const GLARE = Uint8ClampedArray.from({ length: 256 }, (_, level) => 255 * (level / 255) ** 0.8);

const painted = new WeakMap();

export function leds(mirror) {
  const { width, height } = mirror;
  const layer = (name) => h(`canvas.${name}`, { width, height, after: (canvas) => paint(canvas, mirror) });
  return h(
    "div.leds",
    { role: "img", "aria-label": `LED grid, ${width} by ${height}`, vars: { columns: width, rows: height } },
    layer("spill"),
    h("div.packages"),
    layer("lenses"),
    layer("bloom"),
    layer("cores"),
  );
}

function paint(canvas, mirror) {
  if (painted.get(canvas) === mirror) return;
  painted.set(canvas, mirror);
  const bytes = atob(mirror.rgb);
  const image = new ImageData(mirror.width, mirror.height);
  const shade = canvas.matches(".cores") ? core : lens;
  for (let led = 0; led < bytes.length / 3; led++) {
    const rgb = [0, 1, 2].map((channel) => GLARE[bytes.charCodeAt(3 * led + channel)]);
    image.data.set(shade(rgb, Math.max(...rgb)), 4 * led);
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

/** The pure hue, with its brightness as opacity: an LED that is off hides nothing. */
function lens(rgb, level) {
  return [...rgb.map((channel) => (255 * channel) / (level || 1)), level];
}

/** The brightest LEDs burn out to white in the middle. */
function core(_rgb, level) {
  return [255, 255, 255, 220 * (level / 255) ** 4];
}
