// The computer's review of a finished game: each side's chances, and the moves that hurt them.

/** @import { Analysis, Mistake, Review } from "glowboard/messages" */

import { analystsFor, haveGone } from "./catalog.js";
import { h } from "./dom.js";
import { chancesGraph } from "./graph.js";
import { requestMany } from "./link.js";
import { update, watch } from "./model.js";
import { refusalInWords } from "./refusals.js";
import { model } from "./typed.js";
import { sentence } from "./widgets.js";

/**
 * @typedef {object} Subject A game to review.
 * @property {string} game
 * @property {import("./typed.js").Options} options
 * @property {string[]} moves
 * @property {import("./graph.js").Side[]} sides
 * @property {string[]} written The moves as a list shows them.
 */

// A review may wait its turn behind others. After a refusal, only a second AI could still answer.
const PATIENCE_MS = 90_000;
const AFTER_REFUSAL_MS = 3000;
const MOST_MOVES = 1000;

/** @type {Review | null} */
let review = null;
/** @type {string | null} */
let problem = null;
let isWaiting = false;
let stop = () => {};
let patience = 0;
/** @type {typeof model.computers} */
let asked = [];

watch(() => isWaiting && haveGone(asked) && giveUp("The computer has gone away"));

/** @param {number} ply */
export function mistakeAt(ply) {
  return review?.mistakes.find((mistake) => mistake.ply === ply);
}

function forgetReview() {
  stop();
  clearTimeout(patience);
  [review, problem, isWaiting] = [null, null, false];
}

/** Whether there is a review, or one on its way. */
export function hasReview() {
  return isWaiting || (review !== null && review.done >= review.total);
}

/**
 * When it is done, it shows the worst mistake of `side`, or of equal ones the last.
 * @param {Subject} subject
 * @param {number | null} side Null for either.
 * @param {(ply: number) => void} show
 */
export function startReview({ game, options, moves }, side, show) {
  forgetReview();
  isWaiting = true;
  asked = analystsFor({ game, options }, 2);
  if (asked.length === 0) return giveUp(refusalInWords({ error: "no_computer" }));
  if (moves.length > MOST_MOVES) return giveUp(`A review takes at most ${MOST_MOVES} moves`);
  const hear = (/** @type {Analysis & { ok?: boolean }} */ answer) => {
    if (answer.ok === false) return giveUp(refusalInWords(answer));
    problem = answer.error ?? null;
    review = answer.review ?? review;
    wait(review ? PATIENCE_MS : AFTER_REFUSAL_MS);
    if (!review || review.done < review.total) return update();
    giveUp(null);
    const own = review.mistakes.filter((each) => side === null || each.side === side);
    own.sort((one, other) => (other.drop ?? 0) - (one.drop ?? 0) || other.ply - one.ply);
    if (own.length > 0) show(own[0].ply);
  };
  stop = requestMany({ ask: { review: { game, options, moves } } }, hear);
  wait(PATIENCE_MS);
}

/**
 * @param {Subject} subject
 * @param {number} ply
 * @param {(ply: number) => void} show
 */
export function reviewPanel(subject, ply, show) {
  const progress = { "aria-label": "Review", max: review?.total, value: review?.done ?? 0 };
  const mistakes = [...(review?.mistakes ?? [])].sort((one, other) => one.ply - other.ply);
  return h(
    "div.review",
    {},
    isWaiting && !problem && h("progress", progress),
    problem && h("p.problem", { role: "alert" }, sentence(problem)),
    review && chancesGraph(review, subject.sides, ply, show),
    mistakes.map((mistake) => entry(mistake, subject, mistake.ply === ply, show)),
    h(
      "p.quiet",
      { role: "status" },
      review ? summary(review) : isWaiting && !problem && "Reviewing…",
    ),
  );
}

/** @param {number} milliseconds */
function wait(milliseconds) {
  clearTimeout(patience);
  patience = setTimeout(() => giveUp(problem ?? "No computer answered"), milliseconds);
}

/** @param {string | null} why */
function giveUp(why) {
  stop();
  clearTimeout(patience);
  [problem, isWaiting] = [why, false];
  queueMicrotask(update);
}

/** @param {Review} review */
function summary({ done, total, proven, mistakes }) {
  if (done < total) return `Reviewed ${done} of ${total} moves…`;
  const found = mistakes.length > 0 ? "" : "No mistake was found. ";
  if (proven === total) return `${found}Every verdict is proven.`;
  return `${found}${proven} of ${total} verdicts are proven; the rest are estimates.`;
}

/**
 * @param {Mistake} mistake
 * @param {Subject} subject
 * @param {boolean} isShown
 * @param {(ply: number) => void} show
 */
function entry({ ply, side, lost, exact, better_words: better }, subject, isShown, show) {
  const move = subject.written[ply];
  const harm =
    lost === "chances"
      ? "Lowered the chances"
      : `${exact ? "Threw" : "Probably threw"} away a ${lost}`;
  return h(
    "button.mistake",
    { "aria-current": isShown, onclick: () => show(ply) },
    h("b", {}, h("bdi", {}, subject.sides[side].name), `: ${move}`),
    h("span.verdict", { classes: { exact } }, exact ? "Proven" : "Estimate"),
    h("span", {}, `${harm}. Better: ${better}`),
  );
}
