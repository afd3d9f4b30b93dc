// A piece, drawn from its symbol. The usual marks are drawn as shapes, which no font can spoil.

import { h } from "./dom.js";
import { colorOf } from "./model.js";
import { bodyOf } from "./silhouette.js";

const cross = () => h("path.line", { d: "M27 27L73 73M73 27L27 73" });
const ring = () => h("circle.line", { cx: 50, cy: 50, r: 26 });
const disc = () => h("circle", { cx: 50, cy: 50, r: 35 });
const wideRing = () => h("circle.line.thick", { cx: 50, cy: 50, r: 27 });
const SHAPES = new Map(Object.entries({ X: cross, O: ring, "●": disc, "○": wideRing }));

const NOT_AS_EMOJI = "\ufe0e";

/** `hollow` tells apart two players whose pieces have one symbol and no colours of their own. */
export function mark(piece, player, hollow = false) {
  return h(
    "svg.mark",
    {
      key: `${piece.symbol} ${player?.seat}`,
      viewBox: "0 0 100 100",
      "aria-hidden": true,
      classes: { hollow, dusky: /^#([0-4].){3}$/.test(piece.rgb) },
      vars: { ink: piece.rgb ?? colorOf(player) },
    },
    SHAPES.get(piece.symbol)?.() ?? figure(piece),
  );
}

export function pieceOn(cell, state) {
  return state.pieces[cell.piece] ?? { name: cell.piece, symbol: [...cell.piece][0] ?? "?" };
}

/** Draws the marks of one board. */
export function marker(board, state) {
  const firstSeat = board.cells.filter((cell) => cell?.seat === 1);
  const taken = new Set(firstSeat.map((cell) => pieceOn(cell, state).symbol));
  return (cell) => {
    const piece = pieceOn(cell, state);
    const player = state.players[cell.seat - 1];
    if (cell.count != null) return counter(cell.count, piece.rgb ?? colorOf(player));
    return mark(piece, player, cell.seat === 2 && !piece.rgb && taken.has(piece.symbol));
  };
}

function counter(count, ink) {
  const classes = { long: String(count).length > 2 };
  return h(
    "svg.mark.count",
    { key: count, viewBox: "0 0 100 100", "aria-hidden": true, classes, vars: { ink } },
    h("circle", { cx: 50, cy: 50, r: 44 }),
    h("text", { x: 50, y: 50 }, count),
  );
}

/** A piece with a colour of its own is of that colour, even if its symbol is only an outline. */
function figure({ symbol, rgb }) {
  const character = symbol + NOT_AS_EMOJI;
  const text = (look) => h(`text.${look}`, { x: 50, y: 82 }, character);
  const body = rgb && !/[\p{L}\p{N}]/u.test(symbol) && bodyOf(character);
  return body ? [h("path", { d: body }), text("outline")] : text("solid");
}
