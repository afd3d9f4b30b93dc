// The History page: finished games, newest first. Its address may name one to step through.

/** @import { GameSummary } from "glowboard/messages" */

import { addressField, addressOf } from "./address.js";
import { h } from "./dom.js";
import { update } from "./model.js";
import { select } from "./options.js";
import { pastePage } from "./paste.js";
import { gameField, problemOf, Query, resultsVersion } from "./query.js";
import { recordTabs } from "./ranking.js";
import { outcomeInWords, rankedInWords, replayPage, whenFinished } from "./replay.js";
import { field } from "./widgets.js";

const KEPT = "glowboard.history";

/**
 * `pages` holds where each page after the first begins. It is kept for the way back from a game.
 * @type {{ player: string | null, game: string | null, tournament: string | null, pages: number[] }}
 */
const place = { player: null, game: null, tournament: null, pages: [], ...history.state?.[KEPT] };
const query = new Query();

const listPage = addressField("paste") ? pastePage : { title: "History", draw };
export const historyPage = addressField("game") ? replayPage() : listPage;

function draw() {
  const { player, game, tournament, pages } = place;
  const before = pages.at(-1);
  query.follow({ type: "history", player, game, tournament, before }, resultsVersion());
  const { games, more, tournaments = [] } = query.reply?.history ?? {};
  const cups = select(
    [[null, "Any, or none"], ...tournaments.map((label) => [label, label])],
    tournament,
    (/** @type {string | null} */ tournament) => goTo({ tournament, pages: [] }),
  );
  const name = h("input", {
    type: "search",
    value: player,
    maxlength: 64,
    placeholder: "Anyone",
    onchange: (/** @type {{ target: HTMLInputElement }} */ { target }) =>
      goTo({ player: target.value.trim() || null, pages: [] }),
  });
  const older = () => goTo({ pages: [...new Set([...pages, games?.at(-1)?.number ?? 0])] });
  return h(
    "main.record",
    {},
    recordTabs(),
    h(
      "section",
      {},
      h("h1", {}, "Finished games"),
      h(
        "div.filters",
        {},
        gameField(game, (game) => goTo({ game, pages: [] })),
        field("Player", name),
      ),
      tournaments.length > 0 && field("Tournament", cups),
      problemOf(query),
      games?.length === 0 && h("p.quiet", {}, "No finished games."),
      h("ol.games", {}, games?.map(entry) ?? []),
      h(
        "div.paging",
        {},
        pages.length > 0 &&
          h("button", { onclick: () => goTo({ pages: pages.slice(0, -1) }) }, "Newer"),
        more && h("button", { onclick: older }, "Older"),
      ),
    ),
  );
}

/** @param {Partial<typeof place>} changes */
function goTo(changes) {
  history.replaceState({ [KEPT]: Object.assign(place, changes) }, "");
  scrollTo(0, 0);
  update();
}

/** @param {GameSummary} summary */
function entry(summary) {
  const { number, names, title, points } = summary;
  const facts = [title, points?.join("–"), whenFinished(summary), rankedInWords(summary)];
  const link = h(
    "a.button",
    { href: addressOf("/history", { game: number }) },
    h(
      "b",
      {},
      names.flatMap((name, index) => [index > 0 && " v ", h("bdi", {}, name)]),
    ),
    h("span", {}, outcomeInWords(summary)),
    h("span.quiet", {}, facts.filter(Boolean).join(" · ")),
  );
  return h("li", {}, link);
}
