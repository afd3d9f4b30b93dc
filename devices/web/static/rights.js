// What this browser may do. The engine decides, and publishes it in the state.

import { model } from "./typed.js";

export function rights() {
  const { state, me, controller } = model;
  const isSeated = state.players.some(({ device }) => device === me);
  const [sender, anyone] = controller && !isSeated ? [controller, "*"] : [me, "*/*"];
  const granted = state.rights?.[sender] ?? state.rights?.[anyone];
  return { can: [], plays: [], joins: [], resigns: null, forfeits: null, ...granted };
}

/** @param {string} word */
export function can(word) {
  return /** @type {string[]} */ (rights().can).includes(word);
}

/** @param {number} seat */
export function playsSeat(seat) {
  return /** @type {number[]} */ (rights().plays).includes(seat);
}
