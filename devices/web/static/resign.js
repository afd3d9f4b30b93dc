// The question before a game is given up, or ended for a player who has stopped.

/** @import { State } from "glowboard/messages" */

import { h } from "./dom.js";
import { sendForTurn } from "./link.js";
import { model } from "./typed.js";
import { closeSheet, openSheet, sheet } from "./widgets.js";

/**
 * @param {number} seat
 * @param {"resigns" | "forfeits"} verb
 */
export function askToEndGame(seat, verb) {
  const game = gameMark(model.state);
  const confirm = () => sendForTurn({ type: "resign", seat });
  openSheet(() => {
    const { state } = model;
    if (gameMark(state) !== game) closeSheet();
    const [loser, winner] = [state.players[seat - 1], state.players[2 - seat]];
    const outcome = h("p.quiet", {}, h("bdi", {}, winner.name), " wins this game.");
    const button = h("button.primary", {}, verb === "resigns" ? "Resign" : "End the game");
    return sheet(`${loser.name} ${verb}?`, confirm, [outcome], [button]);
  });
}

/**
 * A move adds one to the turn and to the moves, so only a result, an undo or a new game changes it.
 * @param {State} state
 */
function gameMark({ phase, turn, moves }) {
  return phase === "playing" ? turn - moves.length : null;
}
