// The board of any game, drawn from the state alone.

import { h } from "./dom.js";
import { marker, pieceOn } from "./marks.js";
import { colorOf } from "./model.js";

const HIGHLIGHTS = { last_move: "last move", check: "in check", win: "winning line", hint: "hint" };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function isCell(pick, { width, height }) {
  const [, letter, rank] = /^([a-z])([1-9]\d?)$/.exec(pick) ?? [];
  return Boolean(letter) && letter.charCodeAt(0) - 97 < width && rank <= height;
}

/** `active` shows what may be picked; without `onTap` it is only a picture. */
export function grid(state, { flipped = false, active = false, onTap }) {
  const { board } = state;
  const markOf = marker(board, state);
  const rows = rowsOf(board, flipped);
  const tabStop = isCell(state.cursor, board) ? state.cursor : rows[0][0].name;
  const square = ({ name, cell, dark }, column, row) => {
    const lit = state.highlights.filter((each) => each.cell === name && HIGHLIGHTS[each.kind]);
    const is = {
      choice: active && state.choices.includes(name),
      picked: state.picked.includes(name),
      cursor: state.cursor === name && !state.menu,
    };
    const label = [
      name,
      cell ? describe(cell, state) : "empty",
      ...lit.map(({ kind }) => HIGHLIGHTS[kind]),
      is.picked && "picked",
      is.choice && state.picked.length > 0 && "target",
    ];
    const props = {
      classes: { ...is, dark, full: cell, won: lit.some(({ kind }) => kind === "win") },
      "aria-label": label.filter(Boolean).join(", "),
      ...(onTap
        ? { tabindex: name === tabStop ? 0 : -1, onclick: () => onTap(name) }
        : { role: "img" }),
    };
    return h(
      "div",
      { role: "gridcell" },
      h(
        onTap ? "button.cell" : "div.cell",
        props,
        h(
          "span.lights",
          {},
          lit.map((each) => light(each, state)),
        ),
        cell && markOf(cell),
        board.checkered && row === board.height - 1 && h("span.file", {}, name[0]),
        board.checkered && column === 0 && h("span.rank", {}, name.slice(1)),
      ),
    );
  };
  const leader = state.players[(state.to_move ?? state.result?.winner) - 1];
  return h(
    "div.grid",
    {
      role: "grid",
      "aria-label": `${state.title} board`,
      classes: {
        ...looks(board),
        pulsing: state.to_move,
        aiming: state.picked.length > 0,
        decided: state.result?.line.length > 0,
      },
      vars: { columns: board.width, rows: board.height, edge: leader && colorOf(leader) },
      onkeydown: (event) => moveFocus(event, board),
    },
    rows.map((cells, y) =>
      h(
        "div",
        { role: "row" },
        cells.map((each, x) => square(each, x, y)),
      ),
    ),
  );
}

/** A small picture of a board, with the cells that differ from `before` picked out. */
export function thumbnail(board, before, state) {
  const markOf = marker(board, state);
  const differs = (one, other) => one?.piece !== other?.piece || one?.seat !== other?.seat;
  // Empty cells are left to the background: a tree of large boards has tens of thousands.
  const squares = board.cells.flatMap((cell, index) => {
    const changed = before && differs(cell, before.cells[index]);
    const vars = { row: Math.floor(index / board.width) + 1, column: (index % board.width) + 1 };
    return cell || changed ? h("span", { classes: { changed }, vars }, cell && markOf(cell)) : [];
  });
  const vars = { columns: board.width, rows: board.height };
  return h("div.thumbnail", { classes: looks(board), vars, "aria-hidden": true }, squares);
}

function looks({ checkered, gravity, width, height }) {
  return { checkered, gravity, fine: Math.max(width, height) > 5 };
}

function rowsOf({ width, height, cells }, flipped) {
  const squares = cells.map((cell, index) => {
    const [file, rank] = [index % width, height - Math.floor(index / width)];
    return { name: String.fromCharCode(97 + file) + rank, cell, dark: (file + rank) % 2 === 1 };
  });
  if (flipped) squares.reverse();
  return Array.from({ length: height }, (_, row) => squares.slice(row * width, (row + 1) * width));
}

function describe(cell, state) {
  const owner = state.players[cell.seat - 1];
  return (owner ? `${owner.name}’s ` : "") + pieceOn(cell, state).name;
}

function light({ kind, seat, rgb }, state) {
  const ownColor = kind === "hint" || kind === "check" ? null : colorOf(state.players[seat - 1]);
  return h(`span.${kind}`, { classes: { tinted: rgb }, vars: { light: rgb ?? ownColor } });
}

function moveFocus(event, { width, height }) {
  const cells = [...event.currentTarget.querySelectorAll("button")];
  const index = cells.indexOf(event.target);
  if (!ARROWS[event.key] || index < 0) return;
  const [across, down] = ARROWS[event.key];
  const column = ((index % width) + across + width) % width;
  const row = (Math.floor(index / width) + down + height) % height;
  event.preventDefault();
  cells[row * width + column].focus();
}
