// A pretend sensing board. Its pieces are dragged by hand, and the table hears only which cells
// are occupied, as it would from switches.

/** @import { Cell, State } from "glowboard/messages" */

import { h } from "./dom.js";
import { grid } from "./grid.js";
import { squaresOf } from "./layout.js";
import { send } from "./link.js";
import { marker } from "./marks.js";
import { isLive, model, update } from "./model.js";

/** @type {Map<string, Cell> | null} By cell, while the board is in use. */
let pieces = null;
/** @type {{ piece: Cell, from: string | null, x?: number, y?: number } | null} */
let hand = null;
let game = "";
/** @type {State | null} The last state that had not heard of the board. */
let reminded = null;

export function usesPieces() {
  return Boolean(pieces && model.controller);
}

/** @param {State} state */
export function piecesControls(state) {
  if (!model.controller) return false;
  const button = (/** @type {string} */ label, /** @type {() => void} */ onclick) =>
    h("button", { onclick }, label);
  if (!pieces) {
    const isOffered = !state.sensed && state.phase === "playing" && !state.real_time;
    return isOffered && h("div.box", {}, button("Try real pieces", start));
  }
  return h(
    "div.box",
    {},
    h("p.quiet", {}, "Drag a piece, or drag it off the board. Click an empty cell for a new one."),
    hand?.from === null ? button("Put it away", () => put(null)) : button("Set them out", start),
    button("Stop using pieces", stop),
  );
}

/** @param {State} state */
export function piecesBoard(state) {
  follow(state);
  const squares = squaresOf(state.board);
  const board = { ...state.board, cells: squares.map(({ name }) => pieces?.get(name) ?? null) };
  const cellAt = (/** @type {PointerEvent} */ event) => {
    const cells = [...document.querySelectorAll(".pieces [role=gridcell]")];
    const under = document.elementsFromPoint(event.clientX, event.clientY);
    return squares[cells.findIndex((cell) => under.includes(cell))]?.name ?? null;
  };
  const carry = (/** @type {PointerEvent} */ event) => {
    if (!hand) return;
    const { left, top } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    hand = { ...hand, x: event.clientX - left, y: event.clientY - top };
    update();
  };
  // The pointer has its own handlers, so this is for the keyboard.
  const onTap = (/** @type {string} */ name, /** @type {MouseEvent} */ event) => {
    if (event.detail === 0) touch(name, state, null);
  };
  return h(
    "div.pieces",
    {
      onpointerdown: (/** @type {PointerEvent} */ event) => {
        const name = cellAt(event);
        if (event.button !== 0 || !name) return;
        /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
        touch(name, state, name);
        carry(event);
      },
      onpointermove: carry,
      // A click leaves the piece in the hand, for the next click to put down.
      onpointerup: (/** @type {PointerEvent} */ event) => {
        if (!hand?.from) return;
        if (cellAt(event) !== hand.from) return put(cellAt(event));
        hand = { ...hand, from: null };
        update();
      },
    },
    grid({ ...state, board, cursor: null }, { onTap }),
    hand?.x !== undefined &&
      h(
        "div.held",
        { vars: { x: `${hand.x}px`, y: `${hand.y}px`, columns: board.width } },
        marker(state.board, state)(hand.piece),
      ),
  );
}

/** @returns {State | null} */
function shown() {
  return model.state;
}

function start() {
  const state = shown();
  if (state) setOut(state);
  report();
}

function stop() {
  pieces = hand = null;
  send({ type: "sense", occupied: null });
  update();
}

/** @param {State} state */
function setOut(state) {
  const squares = squaresOf(state.board);
  pieces = new Map(squares.flatMap(({ name, cell }) => (cell ? [[name, cell]] : [])));
  hand = null;
  game = gameOf(state);
  reminded = state;
}

/** @param {State} state */
function gameOf({ game, board }) {
  return `${game} ${board.width} ${board.height}`;
}

/**
 * Another game brings its own pieces. Where the board agrees with the game, pieces turn over and
 * are crowned by themselves.
 * @param {State} state
 */
function follow(state) {
  const isNew = game !== gameOf(state);
  const isUnheard = !state.sensed && reminded !== state;
  const agrees = squaresOf(state.board).every(({ name, cell }) => pieces?.has(name) === !!cell);
  const isSettled = !hand && agrees && !state.highlights.some(({ kind }) => kind === "swap");
  if (isNew || isSettled) setOut(state);
  if (isNew || isUnheard) queueMicrotask(report);
  reminded = state;
}

/**
 * @param {string} name
 * @param {State} state
 * @param {string | null} from Where a drag begins.
 */
function touch(name, state, from) {
  const piece = pieces?.get(name);
  if (piece && !hand) {
    hand = { piece, from };
    pieces?.delete(name);
    report();
    return;
  }
  hand ??= { piece: newPiece(name, state), from: null };
  put(name);
}

/**
 * The piece that the game has on this cell, or else one for the player to move.
 * @param {string} name
 * @param {State} state
 * @returns {Cell}
 */
function newPiece(name, { board, players, pieces: kinds, to_move: seat }) {
  const wanted = squaresOf(board).find((square) => square.name === name)?.cell;
  const player = players[(seat ?? 1) - 1];
  const piece = player.piece ?? (player.side in kinds ? player.side : Object.keys(kinds)[0]);
  return wanted ?? { seat: player.seat, piece: piece ?? "●" };
}

/** @param {string | null} name A piece that stands there is taken off first. */
function put(name) {
  if (name && pieces?.delete(name)) report();
  if (name && hand) pieces?.set(name, hand.piece);
  hand = null;
  report();
}

async function report() {
  if (!pieces) return;
  const answer = send({ type: "sense", occupied: [...pieces.keys()] });
  update();
  // The table has refused the pieces, as in a game that cannot be sensed.
  if (!(await answer) && isLive() && !shown()?.sensed) {
    pieces = hand = null;
    update();
  }
}
