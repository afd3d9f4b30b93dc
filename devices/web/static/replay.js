// One finished or pasted game, stepped through on a board. Nothing here touches the table.

/** @import { GameSummary, Reply, ReplayStep } from "glowboard/messages" */

import { addressField, keepInAddress } from "./address.js";
import { isAnalysable, needsOf } from "./catalog.js";
import { h } from "./dom.js";
import { grid } from "./grid.js";
import { tracksOf } from "./layout.js";
import { request } from "./link.js";
import { colorOf, listOf, ordinal, update } from "./model.js";
import { pastedGame } from "./paste.js";
import { problemOf, Query } from "./query.js";
import { refusalInWords } from "./refusals.js";
import { hasReview, mistakeAt, reviewPanel, startReview } from "./review.js";
import { remarksOn } from "./seats.js";
import { icon } from "./widgets.js";

const MOVES_LISTED = 300;
const [TURN_MS, TICK_MS] = [700, 125];

const query = new Query();
const pasted = addressField("game") === "pasted" ? pastedGame() : undefined;
let playing = 0;
/** @type {{ number: number | null, ply: number | null }} Null is the latest game, and its end. */
const wanted = { number: Number(addressField("game")) || null, ply: null };
// The seat whose review starts as the page opens, or 0 for everyone's.
let reviewFor = addressField("review");

export function replayPage() {
  addEventListener("keydown", (event) => {
    const step = query.reply?.replay;
    if (
      !step ||
      event.target instanceof HTMLInputElement ||
      event.altKey ||
      event.ctrlKey ||
      event.metaKey
    )
      return;
    const ply = wanted.ply ?? step.ply;
    const target = { ArrowLeft: ply - 1, ArrowRight: ply + 1, Home: 0, End: Infinity }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    show(target);
  });
  return { title: "History", draw };
}

/** @param {GameSummary} summary */
export function outcomeInWords({ names, result }) {
  if (result.reason === "unfinished") return names.join(" v ");
  const outcome = verdict(names, result);
  return result.text ? `${outcome} · ${result.text}` : outcome;
}

/**
 * @param {string[]} names
 * @param {GameSummary["result"]} result
 */
function verdict(names, { winner, places = [] }) {
  if (names.length === 1) return winner ? "Solved" : "Game over";
  if (winner) return `${names[winner - 1]} won`;
  const best = names.filter((_, index) => (places[index] ?? 1) === 1);
  return best.length === names.length ? "A draw" : `${listOf(best)} tied for first`;
}

/** @param {GameSummary} summary */
export function rankedInWords({ ranked, tournament }) {
  return tournament ? `tournament ${tournament}` : !ranked && "unranked";
}

/** @param {GameSummary} summary */
export function whenFinished({ finished_at: time }) {
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

/** @param {number} ply */
function show(ply) {
  stopPlaying();
  goTo(ply);
}

/** @param {number} ply */
function goTo(ply) {
  const summary = query.reply?.replay?.summary;
  if (!summary) return;
  wanted.ply = Math.max(0, Math.min(ply, summary.plies));
  update();
}

function draw() {
  if (pasted === null) return h("main.record", {}, h("p", {}, "This tab has no pasted game."));
  query.follow({ type: "replay", ...wanted, ...pasted });
  const step = query.reply?.replay;
  if (!step) return h("main.record", {}, problemOf(query) ?? h("p.quiet", {}, "Loading…"));
  // A reload must show this game, and not whichever is the latest by then.
  if (addressField("game") === "latest") keepInAddress("game", step.summary.number);
  wanted.number = step.summary.number;
  const subject = subjectOf(step);
  const mayReview = isAnalysable(step.summary, step.summary.names.length);
  const review = (/** @type {number} */ seat) => {
    keepInAddress("review", seat);
    startReview(subject, seat ? Number(seatOf(step, 0) !== seat) : null, show);
    queueMicrotask(update);
  };
  if (reviewFor !== null && mayReview) review(Number(reviewFor));
  reviewFor = null;
  const { summary, board } = step;
  const shown = picture(step);
  const origin = pasted ? ["pasted"] : [whenFinished(summary), rankedInWords(summary)];
  const facts = [remarksOn(shown), summary.title, ...origin];
  const format = step.export_format;
  return h(
    "main.replay",
    {},
    h(
      "div.headline",
      {},
      h("h1", {}, outcomeInWords(summary)),
      h("p.sides", {}, shown.players.map(side)),
      h("p.quiet", {}, facts.filter(Boolean).join(" · ")),
    ),
    h("div.stage", { vars: tracksOf(board) }, grid(shown, { onTap: null })),
    stepper(step),
    h(
      "div.notes",
      {},
      problemOf(query),
      mayReview &&
        !hasReview() &&
        h("button.primary", { onclick: () => review(0) }, "Review this game"),
      mayReview && reviewPanel(subject, step.ply, show),
      moveList(step),
      format && h("button", { onclick: () => download(step) }, `Download ${format.toUpperCase()}`),
    ),
  );
}

/**
 * @param {ReplayStep} step
 * @param {number} side
 */
function seatOf({ summary: { first, names } }, side) {
  return ((first - 1 + side) % names.length) + 1;
}

/** @param {ReplayStep} step */
function subjectOf(step) {
  const { game, options, names, colors } = step.summary;
  const seats = names.map((_, side) => seatOf(step, side) - 1);
  const sides = seats.map((index) => ({ name: names[index], ink: `var(--${colors[index]})` }));
  return { game, options, moves: step.moves, written: step.move_list, sides };
}

/** @param {GameSummary} summary */
function isRealTime(summary) {
  return needsOf(summary, summary.names.length).includes("real_time");
}

/** @param {GameSummary} summary */
function startPlaying(summary) {
  const { plies, names } = summary;
  const [stride, pause] = isRealTime(summary) ? [names.length, TICK_MS] : [1, TURN_MS];
  playing = setInterval(() => {
    const next = (wanted.ply ?? plies) + stride;
    (next < plies ? goTo : show)(next);
  }, pause);
  goTo((wanted.ply ?? plies) % plies);
}

function stopPlaying() {
  clearInterval(playing);
  playing = 0;
}

/**
 * As much of a state as a board is drawn from.
 * @param {ReplayStep} step
 */
function picture(step) {
  const { summary, board, pieces, ply } = step;
  const players = summary.names.map((name, index, { length }) => ({
    seat: index + 1,
    color: summary.colors[index],
    name,
    side: step.sides.find((_, side) => seatOf(step, side) === index + 1),
    points: step.points?.[index],
    place: length > 2 ? summary.result.places?.[index] : undefined,
  }));
  const isOver = ply === summary.plies && summary.result.reason !== "unfinished";
  const better = mistakeAt(ply)?.cells.map((cell) => ({ cell, kind: "hint" })) ?? [];
  return {
    title: summary.title,
    board,
    pieces,
    players,
    highlights: [...step.highlights, ...better],
    game_status: step.game_status,
    result: isOver ? { line: [], ...summary.result, text: null } : null,
    real_time: isRealTime(summary),
    hint: null,
    choices: [],
    picked: [],
  };
}

/** @param {{ name: string, side?: string, color: string, points?: number, place?: number }} player */
function side(player) {
  return h(
    "span",
    { vars: { ink: colorOf(player) } },
    h("span.lamp"),
    player.place && ordinal(player.place),
    h("bdi", {}, player.name),
    player.side !== player.name && h("span.quiet", {}, player.side),
    h("b", {}, player.points),
  );
}

/** @param {ReplayStep} step */
function stepper({ ply, summary }) {
  const { plies } = summary;
  const from = wanted.ply ?? ply;
  /** @type {(label: string, face: string, target: number) => unknown} */
  const button = (label, face, target) => {
    const disabled = target === from || target < 0 || target > plies;
    return h(
      "button.step",
      { "aria-label": label, disabled, onclick: () => show(target) },
      icon(face),
    );
  };
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
    show(target.valueAsNumber);
  const onclick = () => (playing ? show(from) : startPlaying(summary));
  return h(
    "div.stepper",
    {},
    button("Start", "first", 0),
    button("Back", "left", from - 1),
    h("span", { role: playing ? null : "status" }, `${ply} of ${plies}`),
    button("Forward", "right", from + 1),
    button("End", "last", plies),
    h("input", { type: "range", "aria-label": "Move", max: plies, value: from, oninput }),
    h(
      "button",
      { "aria-label": playing ? "Pause" : "Watch", disabled: plies === 0, onclick },
      icon(playing ? "pause" : "resume"),
    ),
  );
}

/** @param {ReplayStep} step */
function moveList({ move_list: moves, ply, summary }) {
  if (isRealTime(summary)) return null;
  // A long game is listed a part at a time.
  const start = Math.max(0, ply - 1) - (Math.max(0, ply - 1) % MOVES_LISTED);
  const item = (/** @type {string} */ words, /** @type {number} */ index) => {
    const mistake = mistakeAt(index);
    const props = { "aria-current": index + 1 === ply, onclick: () => show(index + 1) };
    const flag = mistake && h("b.problem", {}, mistake.exact ? " ?" : " ≈?");
    return h("li", {}, h("button", props, words, flag));
  };
  const listed = moves.slice(start, start + MOVES_LISTED);
  return h(
    "ol.played",
    { "aria-label": "Moves" },
    listed.map((words, index) => item(words, start + index)),
  );
}

/** @param {ReplayStep} step */
async function download({ summary: { game, number }, export_format: format }) {
  const input = { type: "replay", number, export: true };
  const reply = /** @type {Reply} */ (await request({ input }));
  const text = reply.replay?.export;
  query.problem = text ? null : refusalInWords(reply);
  update();
  if (!text) return;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = `${game}-${number}.${format}`;
  link.click();
}
