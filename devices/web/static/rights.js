// What this browser may do. The engine decides, and publishes it in the state.

import { model } from "./typed.js";

export function rights() {
  const { state, me, controller } = model;
  const isSeated = state.players.some(({ device }) => device === me);
  const all = state.rights ?? {};
  const asGuest = all[me] ?? all["*/*"];
  // The same rule as `_acts_as_controller` in bridge.py. A seat is always taken as a guest.
  const isBoard = location.pathname === "/board";
  const asController = controller && !isSeated && (all[controller] ?? (isBoard && all["*"]));
  const granted = { ...(asController || asGuest), joins: asGuest?.joins ?? [] };
  return { can: [], plays: [], resigns: null, forfeits: null, ...granted };
}

/** @param {string} word */
export function can(word) {
  return /** @type {string[]} */ (rights().can).includes(word);
}

/** @param {number} seat */
export function playsSeat(seat) {
  return /** @type {number[]} */ (rights().plays).includes(seat);
}
