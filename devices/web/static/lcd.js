// A character LCD, dot by dot.

import { h } from "./dom.js";
import { dotsPath } from "./widgets.js";

// Printable ASCII in 5×7 dots: for each character five columns in hex, the lowest bit on top.
const FONT = `
0000000000 00005f0000 0007000700 147f147f14 242a7f2a12 2313086462 3649552250 0005030000
001c224100 0041221c00 14083e0814 08083e0808 0050300000 0808080808 0060600000 2010080402
3e5149453e 00427f4000 4261514946 2141454b31 1814127f10 2745454539 3c4a494930 0171090503
3649494936 064949291e 0036360000 0056360000 0814224100 1414141414 0041221408 0201510906
324979413e 7e1111117e 7f49494936 3e41414122 7f4141221c 7f49494941 7f09090901 3e4149497a
7f0808087f 00417f4100 2040413f01 7f08142241 7f40404040 7f020c027f 7f0408107f 3e4141413e
7f09090906 3e4151215e 7f09192946 4649494931 01017f0101 3f4040403f 1f2040201f 3f4038403f
6314081463 0708700807 6151494543 007f414100 0204081020 0041417f00 0402010204 4040404040
0001020400 2054545478 7f48444438 3844444420 384444487f 3854545418 087e090102 0c5252523e
7f08040478 00447d4000 2040443d00 7f10284400 00417f4000 7c04180478 7c08040478 3844444438
7c14141408 081414187c 7c08040408 4854545420 043f444020 3c4040207c 1c2040201c 3c4030403c
4428102844 0c5050503c 4464544c44 0008364100 00007f0000 0041360800 0804081008`
  .trim()
  .split(/\s+/);
const UNLIT = Array(8).fill("#####");
const DOT = 0.86;
const MAX_COLUMNS = 40;
const MAX_ROWS = 4;

const glyphs = new Map();
let drawn = {};

export function lcd(lines, dark) {
  if (drawn.lines !== lines) drawn = { lines, ...dots(lines) };
  return h(
    "div.lcd",
    {
      classes: { dark },
      role: "img",
      "aria-label": `LCD: ${lines.map((line) => line.trim()).join(" / ")}`,
    },
    h(
      "svg",
      { viewBox: drawn.viewBox },
      h("path.unlit", { d: drawn.unlit }),
      h("path.lit", { d: drawn.lit }),
    ),
  );
}

function dots(lines) {
  const rows = lines.slice(0, MAX_ROWS).map((line) => [...line]);
  const columns = Math.min(MAX_COLUMNS, Math.max(16, ...rows.map((row) => row.length)));
  const path = (glyphOf) =>
    rows
      .flatMap((row, y) =>
        Array.from({ length: columns }, (_, x) =>
          dotsPath(glyphOf(row[x] ?? " "), DOT, 6 * x, 9 * y),
        ),
      )
      .join("");
  const viewBox = `-3 -3 ${6 * columns + 5} ${9 * rows.length + 5}`;
  return { viewBox, unlit: path(() => UNLIT), lit: path(glyph) };
}

function glyph(character) {
  if (!glyphs.has(character)) {
    const isLit = fromFont(character) ?? traced(character);
    const row = (_, y) => [0, 1, 2, 3, 4].map((x) => (isLit(x, y) ? "#" : ".")).join("");
    glyphs.set(character, Array.from({ length: 8 }, row));
  }
  return glyphs.get(character);
}

function fromFont(character) {
  const hex = FONT[character.codePointAt(0) - 32];
  return hex && ((x, y) => (parseInt(hex.slice(2 * x, 2 * x + 2), 16) >> y) & 1);
}

/** Any other character is traced from the browser's own font. */
function traced(character) {
  const canvas = document.createElement("canvas").getContext("2d");
  canvas.font = "9px monospace";
  canvas.fillText(character, 0, 7, 5);
  const { data } = canvas.getImageData(0, 0, 5, 8);
  return (x, y) => data[4 * (5 * y + x) + 3] > 90;
}
