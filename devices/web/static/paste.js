// A game from elsewhere, pasted to be reviewed or played on from.

/** @import { Reply } from "glowboard/messages" */

import { addressOf } from "./address.js";
import { analystsFor, presetOf } from "./catalog.js";
import { h } from "./dom.js";
import { request } from "./link.js";
import { movesField, openMatchSheet, presetSelect } from "./match.js";
import { attempt } from "./memory.js";
import { update } from "./model.js";
import { recordTabs } from "./ranking.js";
import { refusalInWords } from "./refusals.js";
import { can } from "./rights.js";
import { model } from "./typed.js";
import { field, sentence } from "./widgets.js";

/** @typedef {{ game: string, options: import("./typed.js").Options }} Variant */

const KEPT = "glowboard.pasted";

/** @type {Variant & { moves: string, typed: Set<string> }} */
const draft = { game: "", options: {}, moves: "", ...kept()?.draft, typed: new Set() };
/** Why the table could not read a draft. It shows until that is changed. */
let problem = { about: "", words: "" };

export const pastePage = { title: "Paste a game", draw };

/**
 * The game that was last pasted in this tab, as the table read it.
 * @returns {(Variant & { moves: string[] }) | null}
 */
export function pastedGame() {
  return kept()?.read ?? null;
}

function kept() {
  return attempt(() => JSON.parse(sessionStorage.getItem(KEPT) ?? "null"));
}

function draw() {
  const { state } = model;
  if (!draft.game && model.games.length > 0) {
    // Take the preset's options: the table's may hold a start position that the list does not show.
    const { options } = presetOf(state.game, state.options) ?? state;
    Object.assign(draft, { game: state.game, options: { ...options } });
  }
  const { game, options, moves } = draft;
  const playOn = () => {
    openMatchSheet({ game, options: { ...options }, moves, games: 1, onStart: goToPlay });
  };
  const isEmpty = !moves.trim();
  const label = analystsFor(draft).length > 0 ? "Review" : "Step through";
  const isRefused = problem.about === JSON.stringify(draft);
  return h(
    "main.record",
    {},
    recordTabs(),
    h(
      "section",
      {},
      h("h1", {}, "Paste a game"),
      field("Game", presetSelect(draft)),
      movesField(draft),
      isRefused && h("p.problem", { role: "alert" }, sentence(problem.words)),
      h(
        "div.paging",
        {},
        h("button.primary", { disabled: isEmpty, onclick: review }, label),
        h("button", { disabled: isEmpty || !can("new_match"), onclick: playOn }, "Play on"),
      ),
      !can("new_match") && h("p.quiet", {}, "You can play on from it once the table is free."),
    ),
  );
}

/** Have the table read the draft first, so that a mistake shows beside the text. Then open it. */
async function review() {
  const { game, options, moves } = draft;
  const about = JSON.stringify(draft);
  const input = { type: "replay", game, options, moves };
  const reply = /** @type {Reply} */ (await request({ input }));
  const refuse = (/** @type {string} */ words) => {
    problem = { about, words };
    update();
  };
  if (!reply.replay) return refuse(refusalInWords(reply, game));
  const read = { game, options: reply.replay.summary.options, moves: reply.replay.moves };
  if (read.moves.length === 0) return refuse("There are no moves in that");
  const both = JSON.stringify({ draft: { game, options, moves }, read });
  if (attempt(() => sessionStorage.setItem(KEPT, both)) === null) {
    return refuse("This browser’s storage is blocked, so it cannot open the game");
  }
  const canReview = analystsFor(read).length > 0;
  location.assign(addressOf("/history", { game: "pasted", ...(canReview && { review: 0 }) }));
}

function goToPlay() {
  location.assign(addressOf("/"));
}
