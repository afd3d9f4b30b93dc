// An LED panel. Each layer is a canvas of one pixel an LED; the style sheet makes them glow.

import { h } from "./dom.js";

const painted = new WeakMap();

/** `onCell` is called with the index of the board's cell under a click. */
export function leds(mirror, onCell) {
  const { width, height } = mirror;
  const layer = (name) =>
    h(`canvas.${name}`, { width, height, after: (canvas) => paint(canvas, mirror) });
  return h(
    "div.leds",
    {
      role: "img",
      "aria-label": `LED grid, ${width} by ${height}`,
      vars: { columns: width, rows: height },
      classes: { playable: onCell && mirror.cells },
      onclick: onCell && mirror.cells ? (event) => clickCell(event, mirror, onCell) : null,
    },
    layer("spill"),
    h("div.packages"),
    layer("lenses"),
    layer("bloom"),
    layer("cores"),
  );
}

/** A click just beside a cell, on the line between two, counts for the nearer. */
function clickCell(event, { width, height, cells }, onCell) {
  const box = event.currentTarget.getBoundingClientRect();
  const x = ((event.clientX - box.left) / box.width) * width;
  const y = ((event.clientY - box.top) / box.height) * height;
  const away = cells.map(([left, top, across, down]) =>
    across && down ? Math.max(left - x, x - left - across, top - y, y - top - down) : Infinity,
  );
  const least = Math.min(...away);
  if (least <= 0.5) onCell(away.indexOf(least));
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
