// The shape of a board: its cells' names and labels, thin rows and columns, and regions.

/** @import { Board, BoardRegion, State } from "glowboard/messages" */

import { h } from "./dom.js";
import { colorOf } from "./model.js";

// The share of a whole cell that a thin one gets: enough for a finger.
const THIN = 0.5;

/**
 * Every cell, in reading order.
 * @param {Board} board
 */
export function squaresOf({ width, height, cells, layout }) {
  const absent = new Set(layout?.absent);
  return cells.map((cell, index) => {
    const [column, row] = [index % width, Math.floor(index / width)];
    const [letter, rank] = [String.fromCharCode(97 + column), height - row];
    const labels = [layout?.column_labels?.[column] ?? letter, layout?.row_labels?.[row] ?? rank];
    const flat = layout?.thin_rows?.includes(row) ?? false;
    const narrow = layout?.thin_columns?.includes(column) ?? false;
    return {
      name: letter + rank,
      labels,
      cell,
      absent: absent.has(index),
      shape: { flat, narrow, dark: (column + rank) % 2 === 1 },
    };
  });
}

/**
 * A cell as the board labels it.
 * @param {Board} board
 * @param {string} name
 */
export function labelOf(board, name) {
  const square = squaresOf(board).find((each) => each.name === name);
  return square?.labels.join("") || name;
}

/**
 * CSS variables: the grid's tracks, and its size in whole cells.
 * @param {Board} board
 */
export function tracksOf({ width, height, layout }, flipped = false) {
  const sizes = (/** @type {number} */ length, /** @type {number[]} */ thin = []) => {
    const shares = Array.from({ length }, (_, index) => (thin.includes(index) ? THIN : 1));
    if (flipped) shares.reverse();
    const tracks = shares.map((share) => `minmax(0, ${share / THIN}fr)`).join(" ");
    return [shares.reduce((sum, share) => sum + share, 0), tracks];
  };
  const [columns, across] = sizes(width, layout?.thin_columns);
  const [rows, down] = sizes(height, layout?.thin_rows);
  return { columns, rows, across, down };
}

/**
 * Whether a move is simply any empty cell, so that marking the legal ones would say nothing.
 * @param {State} state
 */
export function areChoicesObvious({ board, choices }) {
  const legal = new Set(choices);
  return squaresOf(board).every(({ name, cell, absent }) => absent || legal.has(name) === !cell);
}

/**
 * @param {Board} board
 * @param {State["players"]} players
 */
export function regionsOf({ width, height, regions = [] }, players, flipped = false) {
  return regions.map((/** @type {BoardRegion} */ region) => {
    const left = flipped ? width - region.left - region.width : region.left;
    const top = flipped ? height - region.top - region.height : region.top;
    const area = [top, left, top + region.height, left + region.width].map((line) => line + 1);
    const tint = region.rgb ?? (region.seat && colorOf(players[region.seat - 1]));
    const vars = { area: area.join(" / "), tint };
    return h("div.region", { classes: { tinted: tint }, vars, "aria-hidden": true });
  });
}
