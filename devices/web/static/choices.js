// The part of a move that the board cannot show: the picks so far, and the words to choose from.

/** @import { State } from "glowboard/messages" */

import { h } from "./dom.js";
import { isCell } from "./grid.js";
import { labelOf } from "./layout.js";
import { mark, pieceOn } from "./marks.js";
import { capital } from "./model.js";
import { sendChoice } from "./pad.js";
import { hasButtons } from "./steering.js";

/** @param {string} choice */
export function pick(choice) {
  return sendChoice({ type: "pick", choice });
}

/** @param {State} state */
export function moveSoFar({ picked, board, choices }) {
  // A promotion's words need the room, and the board shows the rest.
  if (picked.length === 0 || !isCell(choices[0], board)) return null;
  // The board marks the whole path. In words it would wrap, and shrink the board in mid-move.
  const last = labelOf(board, picked[picked.length - 1]);
  return h("span.so-far", {}, picked.length > 1 ? `Keep going from ${last}` : `${last} → …`);
}

/** @param {State} state */
export function words(state) {
  const { board, choices, buttons = {}, real_time: realTime } = state;
  const player = state.players[(state.to_move ?? 0) - 1];
  if (!player || (realTime && hasButtons(state))) return [];
  const own = board.cells.filter((cell) => cell?.seat === player.seat);
  const colors = new Set(own.map((cell) => pieceOn(cell, state).rgb));
  const button = (/** @type {string} */ word) => {
    const pieces = Object.values(state.pieces);
    const piece = pieces.find(({ name, rgb }) => name === word && colors.has(rgb));
    const props = { classes: { cursor: state.cursor === word }, onclick: () => pick(word) };
    return h("button.word", props, piece && mark(piece, player), capital(word));
  };
  const onKeys = Object.values(buttons);
  return choices.filter((each) => !isCell(each, board) && !onKeys.includes(each)).map(button);
}
