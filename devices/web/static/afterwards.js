// What Play and Board offer once a game has ended: its best scores, and the way to its review.

/** @import { State } from "glowboard/messages" */

import { addressOf } from "./address.js";
import { analystsFor } from "./catalog.js";
import { h } from "./dom.js";
import { rights } from "./rights.js";

/**
 * @param {State} state
 * @param {number} most
 */
export function bestScores({ best = [], result, players }, most) {
  if (!result || best.length === 0) return null;
  const lines = best.slice(0, most).map(({ name, score }) => {
    const classes = { own: name === players[0].name };
    return h("li", { classes }, h("bdi", {}, name), " ", h("b", {}, score));
  });
  return h("ol.best", { "aria-label": "Best scores" }, h("li.quiet", {}, "Best"), lines);
}

/** @param {State} state */
export function reviewLink(state) {
  const { result, moves, match } = state;
  // The next game of a match begins by itself, perhaps before anyone has asked.
  if (!result && !(match.number > 1 && moves.length === 0)) return null;
  const { owns } = rights();
  const seat = owns.length === 1 ? owns[0] : 0;
  const canReview = analystsFor(state).length > 0;
  const href = addressOf("/history", {
    game: "latest",
    ...(canReview && { review: seat }),
  });
  const hasLost = result && moves.length > 0 && owns.length > 0 && result.winner !== seat;
  const label = hasLost && canReview ? "Where did I go wrong?" : "See the last game";
  return h("a.button", { href }, label);
}
