// An LED panel. Each layer is a canvas of one pixel an LED; the style sheet makes them glow.

import { h } from "./dom.js";

const painted = new WeakMap();

export function leds(mirror) {
  const { width, height } = mirror;
  const layer = (name) =>
    h(`canvas.${name}`, { width, height, after: (canvas) => paint(canvas, mirror) });
  return h(
    "div.leds",
    {
      role: "img",
      "aria-label": `LED grid, ${width} by ${height}`,
      vars: { columns: width, rows: height },
    },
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
    const rgb = [0, 1, 2].map((channel) => bytes.charCodeAt(3 * led + channel));
    image.data.set(shade(rgb, Math.max(...rgb)), 4 * led);
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

/** The pure hue, with its brightness as opacity; more than its share, as an LED glares. */
function lens(rgb, level) {
  return [...rgb.map((channel) => (255 * channel) / (level || 1)), 1.3 * level];
}

/** The brightest LEDs burn out to white in the middle. */
function core(_rgb, level) {
  return [255, 255, 255, 225 * (level / 255) ** 2.5];
}
