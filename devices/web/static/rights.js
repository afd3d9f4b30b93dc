// What this browser may do. The engine decides, and publishes it in the state.

/** @import { Rights, State } from "glowboard/messages" */

import { send, sendForTurn } from "./link.js";
import { model } from "./typed.js";

/** @returns {Rights & Required<Pick<Rights, "can" | "owns" | "plays" | "joins">>} */
export function rights() {
  const { state, me, controller } = model;
  const all = state.rights ?? {};
  const asGuest = all[me] ?? all["*/*"];
  const granted = controller ? (all[controller] ?? all["*"]) : asGuest;
  // A seat is always taken as a guest.
  return { can: [], owns: [], plays: [], ...granted, joins: asGuest?.joins ?? [] };
}

/** @param {string} word */
export function can(word) {
  return rights().can.includes(word);
}

/** @param {number} seat */
export function ownsSeat(seat) {
  return rights().owns.includes(seat);
}

/**
 * A player's input counts only on the turn shown, since a move may change what it costs them.
 * A watcher's counts on any turn, or they could never stop fast computers.
 * @param {object} input
 */
export function sendAsShown(input) {
  return (rights().owns.length > 0 ? sendForTurn : send)(input);
}

/** @type {WeakMap<State, State>} A page may skip a state that it has drawn, so each is made once. */
const seenStates = new WeakMap();

/**
 * A hint is for whoever asked.
 * @param {State} state
 */
export function asSeen(state) {
  const own = state.phone_hint?.sender === model.me ? state.phone_hint : null;
  const isOthers =
    (state.hint || state.hint_wanted) && !rights().plays.includes(state.to_move ?? 0);
  if (!(own || isOthers)) return state;
  const highlights = [
    ...state.highlights.filter(({ kind }) => kind !== "hint"),
    ...(own?.cells ?? []).map((cell) => ({ cell, kind: "hint" })),
  ];
  const hint = own?.words ?? null;
  const seen = seenStates.get(state) ?? { ...state, hint, hint_wanted: false, highlights };
  seenStates.set(state, seen);
  return seen;
}
