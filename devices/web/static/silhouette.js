// A symbol that is only an outline is see-through. This finds the body to paint behind it.

const SIDE = 100;
// The same as `.mark text` in grid.css, at the place where marks.js writes it.
const FONT =
  '92px "DejaVu Sans", "Segoe UI Symbol", "Apple Symbols", "Noto Sans Symbols", sans-serif';
const [LEFT, BASELINE] = [50, 82];
const HOLLOW_SHARE = 0.25;

/** @type {Map<string, string | null>} */
const bodies = new Map();

/**
 * An SVG path of what the symbol encloses, or null if it is solid enough as it is.
 * @param {string} symbol
 */
export function bodyOf(symbol) {
  if (!bodies.has(symbol)) bodies.set(symbol, trace(symbol));
  return bodies.get(symbol);
}

/** @param {string} symbol */
function trace(symbol) {
  const canvas = document.createElement("canvas").getContext("2d");
  if (!canvas) return null;
  Object.assign(canvas, { font: FONT, textAlign: "center" });
  canvas.fillText(symbol, LEFT, BASELINE);
  const { data } = canvas.getImageData(0, 0, SIDE, SIDE);
  const isInk = (/** @type {number} */ pixel) => data[4 * pixel + 3] > 60;
  // A set's loop also visits what is added on the way, which makes this a flood fill.
  const outside = new Set([0]);
  for (const pixel of outside) {
    for (const next of [pixel - 1, pixel + 1, pixel - SIDE, pixel + SIDE]) {
      if (next >= 0 && next < SIDE * SIDE && !isInk(next)) outside.add(next);
    }
  }
  let [path, holes, run] = ["", 0, 0];
  for (let pixel = 0; pixel < SIDE * SIDE; pixel++) {
    if (outside.has(pixel)) {
      if (run) path += `M${pixel % SIDE} ${Math.floor(pixel / SIDE)}h-${run}v1h${run}z`;
      run = 0;
    } else {
      run += 1;
      if (!isInk(pixel)) holes += 1;
    }
  }
  return holes > HOLLOW_SHARE * (SIDE * SIDE - outside.size) ? path : null;
}
