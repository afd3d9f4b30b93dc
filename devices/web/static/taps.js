// Taps on cells. The engine decides what each means; on small cells a finger aims first.

/** @import { State } from "glowboard/messages" */

import { h } from "./dom.js";
import { isCell } from "./grid.js";
import { labelOf } from "./layout.js";
import { sendForTurn } from "./link.js";
import { update } from "./model.js";
import { can } from "./rights.js";
import { model } from "./typed.js";

const SMALL_CELL_PIXELS = 30;

const byFinger = matchMedia("(pointer: coarse)");
let aim = { cell: "", moment: "" };

/**
 * At any other time the engine would take a tap for left, OK or right.
 * @param {State} state
 */
export function takesTaps({ phase, paused, asleep, choices, board }) {
  return phase === "playing" && !paused && !asleep && !can("steer") && isCell(choices[0], board);
}

/** @param {string} cell */
export function tap(cell) {
  aim = { cell: "", moment: "" };
  return takesTaps(model.state) && sendForTurn({ type: "tap", cell });
}

/**
 * @param {string} cell
 * @param {MouseEvent & { currentTarget: Element }} event
 */
export function aimOrTap(cell, event) {
  const { width, height } = event.currentTarget.getBoundingClientRect();
  const isSmall = Math.sqrt(width * height) < SMALL_CELL_PIXELS;
  // A key's click has no `detail`, and cannot slip.
  const maySlip = isSmall && byFinger.matches && event.detail > 0;
  if (!maySlip || !can("move") || aimedCell() === cell) return tap(cell);
  aim = { cell, moment: moment() };
  return update();
}

export function aimedCell() {
  return aim.moment === moment() ? aim.cell : null;
}

export function confirmButton() {
  const cell = aimedCell();
  if (!cell) return null;
  const label = `Play ${labelOf(model.state.board, cell)}`;
  return h("button.primary", { onclick: () => tap(cell) }, label);
}

function moment() {
  return `${model.state.turn} ${model.state.picked}`;
}
