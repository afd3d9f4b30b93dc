// Ending a game early, and offers. Each sheet says what the engine's `on_*` rights say will happen.

/** @import { State } from "glowboard/messages" */

import { h } from "./dom.js";
import { sendForTurn } from "./link.js";
import { remember } from "./memory.js";
import { listOf } from "./model.js";
import { can, rights, sendAsShown } from "./rights.js";
import { model } from "./typed.js";
import { choice, closeSheet, edit, openSheet, sheet } from "./widgets.js";

const EVERYONE = 0;

export function askToResign() {
  ask(() => {
    const { resigns: seat, on_resign: outcome } = rights();
    if (!seat) return null;
    const [title, verb] = outcome
      ? [`${namesOf([seat])} resigns?`, "Resign"]
      : ["Call the game off?", "Call off"];
    return { title, verb, words: inWords(outcome, [seat]), input: { type: "resign", seat } };
  });
}

export function askToClaim() {
  ask(() => {
    const { forfeits: seat, on_claim: outcome } = rights();
    if (!seat) return null;
    const [title, verb] = outcome
      ? [`${namesOf([seat])} forfeits?`, "Claim the game"]
      : ["Call the game off?", "Call off"];
    return { title, verb, words: inWords(outcome, [seat]), input: { type: "resign", seat } };
  });
}

export function askToStop() {
  ask(() => {
    const title = model.state.match.tournament ? "Stop the tournament?" : "Stop the match?";
    const words = model.state.match.tournament ? "Its finished games are kept." : stopInWords();
    return can("stop") ? { title, verb: "Stop", words, input: { type: "stop" } } : null;
  });
}

export function askToLeave() {
  const draft = { seat: EVERYONE };
  const leave = async () => {
    const reply = await sendAsShown({ type: "leave", seat: draft.seat || null });
    // Whoever is handed this phone must not be offered the last person's name.
    if (reply) remember("name", "");
    return reply;
  };
  openSheet(() => {
    const { owns } = rights();
    if (!can("leave")) closeSheet();
    const people = owns.map((seat) => ({ value: seat, label: namesOf([seat]) }));
    const options = [{ value: EVERYONE, label: "Everyone" }, ...people];
    const choose = (/** @type {number} */ seat) => edit(draft, "seat", seat);
    const body = [
      owns.length > 1 && choice("Who is leaving", options, draft.seat, choose),
      h("p.quiet", {}, leavingInWords(draft.seat ? [draft.seat] : owns)),
    ];
    return sheet("Leave the table?", leave, body, [h("button.primary", {}, "Leave")]);
  });
}

/** What becomes of the match on the table, if it is stopped or another is started. */
export function stopInWords() {
  const { phase } = model.state;
  const { on_stop: outcome, owns } = rights();
  if (phase === "game_over") return "This ends the match. Its finished games are kept.";
  return phase === "playing" ? `This ends the match. ${inWords(outcome, inGame(owns))}` : "";
}

/**
 * The buttons that answer an offer, or else who has yet to.
 * @param {State} state
 */
export function offerLine({ offer }) {
  if (!offer) return null;
  if (!can("answer")) return h("p.quiet", {}, `Waiting for ${namesOf(offer.waiting)} to answer.`);
  const answer = (/** @type {boolean} */ accept) => () => sendForTurn({ type: "answer", accept });
  const yes = offer.what === "draw" ? "Agree a draw" : "Allow it";
  return [
    h("button", { onclick: answer(false) }, "Decline"),
    h("button.primary", { onclick: answer(true) }, yes),
  ];
}

/**
 * The sheet closes as soon as it would say anything else, so nobody agrees to what they never read.
 * @param {() => { title: string, verb: string, words: string, input: object } | null} question
 */
function ask(question) {
  const asked = question();
  if (!asked) return;
  const mark = () => JSON.stringify([question(), rights().owns.length && gameMark(model.state)]);
  const opened = mark();
  openSheet(() => {
    if (mark() !== opened) closeSheet();
    const [body, button] = [h("p.quiet", {}, asked.words), h("button.primary", {}, asked.verb)];
    return sheet(asked.title, () => sendAsShown(asked.input), [body], [button]);
  });
}

/**
 * @param {string | null | undefined} outcome
 * @param {number[]} seats Those who give the game up.
 */
function inWords(outcome, seats) {
  const { players } = model.state;
  if (!outcome) return "The game is called off, with no result.";
  if (outcome === "draw") return "The game ends in a draw.";
  if (players.length === 1) return "The game ends here, unsolved.";
  const rest = inGame(players.map(({ seat }) => seat)).filter((seat) => !seats.includes(seat));
  if (rest.length === 1) return `${namesOf(rest)} wins this game.`;
  return `${namesOf(seats)} will be placed behind everyone who is still playing.`;
}

/** @param {number[]} seats */
function leavingInWords(seats) {
  const { phase } = model.state;
  const { owns, on_leave: outcome, on_resign: resigning } = rights();
  const next = "The next person can then sit down, on this phone or their own.";
  if (phase === "game_over") return `${stopInWords()} ${next}`;
  if (phase !== "playing") return next;
  if (inGame(seats).length === 0) return "The others finish this game, and the match ends there.";
  // Leaving a partner who shares this phone costs the same as resigning.
  const leavesPartner = inGame(owns).some((seat) => !seats.includes(seat));
  const words = inWords(leavesPartner ? resigning : outcome, inGame(seats));
  return `${words} The match ends with this game. ${next}`;
}

/** @param {number[]} seats */
function inGame(seats) {
  return seats.filter((seat) => !model.state.players[seat - 1]?.out);
}

/** @param {number[]} seats */
function namesOf(seats) {
  return listOf(seats.map((seat) => model.state.players[seat - 1]?.name));
}

/**
 * A number that ordinary moves leave alone, but that a result, an undo or a new game changes.
 * @param {State} state
 */
function gameMark({ phase, turn, moves, real_time: realTime }) {
  return phase === "playing" ? turn - moves.length - (realTime?.before ?? 0) : null;
}
