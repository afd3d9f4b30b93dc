// A piece, drawn from its symbol. The usual marks are drawn as shapes, which no font can spoil.

import { h } from "./dom.js";
import { colorOf } from "./model.js";

const cross = () => h("path.line", { d: "M27 27L73 73M73 27L27 73" });
const ring = () => h("circle.line", { cx: 50, cy: 50, r: 26 });
const disc = () => h("circle", { cx: 50, cy: 50, r: 35 });
const wideRing = () => h("circle.line.thick", { cx: 50, cy: 50, r: 27 });
const SHAPES = new Map(Object.entries({ X: cross, O: ring, "●": disc, "○": wideRing }));

// An outline figure is see-through, so its solid twin goes behind it to give it a body.
const OUTLINES = "♔♕♖♗♘♙";
const SOLIDS = "♚♛♜♝♞♟";
const NOT_AS_EMOJI = "\ufe0e";

/** `framed` tells apart two players whose pieces have one symbol. */
export function mark(piece, player, framed = false) {
  return h(
    "svg.mark",
    {
      key: `${piece.symbol} ${player?.seat}`,
      viewBox: framed ? "-20 -20 140 140" : "0 0 100 100",
      "aria-hidden": true,
      classes: { dusky: /^#([0-4].){3}$/.test(piece.rgb) },
      vars: { ink: piece.rgb ?? colorOf(player) },
    },
    SHAPES.get(piece.symbol)?.() ?? figure(piece.symbol),
    framed && h("rect.frame", { x: -4, y: -4, width: 108, height: 108, rx: 14 }),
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
    return mark(piece, state.players[cell.seat - 1], cell.seat === 2 && taken.has(piece.symbol));
  };
}

function figure(symbol) {
  const text = (look, character) => h(`text.${look}`, { x: 50, y: 82 }, character + NOT_AS_EMOJI);
  const solid = SOLIDS[OUTLINES.indexOf(symbol)];
  return solid ? [text("body", solid), text("outline", symbol)] : text("solid", symbol);
}
