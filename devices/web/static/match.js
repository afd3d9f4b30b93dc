// The sheet that starts a match, with the games of the engine's catalog.

import { computersFor, presetOf, seatsOf } from "./catalog.js";
import { clockField } from "./clock.js";
import { h } from "./dom.js";
import { stopInWords } from "./endings.js";
import { labelsOf, playersOf, sideFields, sidesOf } from "./lineup.js";
import { model } from "./model.js";
import { numberInput, optionFields, select } from "./options.js";
import { sendAsShown } from "./rights.js";
import { choice, edit, field, openSheet, sheet } from "./widgets.js";

const MOST_SEGMENTS = 3;
const USUAL_LENGTH = 3;
const LENGTH = { type: "integer", minimum: 1, maximum: 999 };

export function openMatchSheet(changes = {}) {
  const draft = { ...likeThisMatch(), ...changes };
  openSheet(() => matchSheet(draft));
}

function likeThisMatch() {
  const { game, options, match, clock } = model.state;
  return {
    game,
    options: { ...options },
    typed: new Set(),
    games: match.games,
    begins: 1,
    clock: clock?.control ?? null,
    sides: [],
    moves: "",
  };
}

function matchSheet(draft) {
  const game = model.games.find(({ id }) => id === draft.game);
  const computers = computersFor(draft);
  const sides = sidesOf(seatsOf(draft.game, draft.options), draft.sides, computers);
  if (draft.begins > sides.length) draft.begins = 1;
  const length = numberInput(LENGTH, draft.games, (games) => edit(draft, "games", games));
  const options = game ? optionFields(game.options, draft.options, draft.typed) : [];
  const start = async () => {
    const { game, options, games, begins, clock } = draft;
    const players = playersOf(sides);
    const moves = draft.moves.trim() || null;
    const reply = await sendAsShown({ type: "new_match", game, options, games, begins, clock, players, moves });
    if (reply) draft.onStart?.();
    return reply;
  };
  const awaitsFriend = sides.some(({ who, person }) => who === "elsewhere" && (person?.open ?? true));
  const lineUp = [
    sideFields(sides, draft.sides, computers),
    awaitsFriend && h("p.quiet", {}, "A friend’s seat stays open, for another phone or the buttons."),
    computers.length === 0 && h("p.quiet", {}, "No computer player is online for this game."),
    beginsField(draft, labelsOf(sides)),
  ];
  return sheet(
    "New match",
    start,
    [
      field("Game", presetSelect(draft)),
      h("div.options", { key: draft.game }, options),
      sides.length > 1 && h("div.fields", {}, ...lineUp),
      h(
        "div.options",
        {},
        field("Games in the match", length),
        clockField(draft.clock, (clock) => edit(draft, "clock", clock)),
      ),
      h(
        "details",
        { after: (details, isNew) => isNew && (details.open = Boolean(draft.moves)) },
        h("summary", {}, "Play on from a pasted game"),
        movesField(draft),
      ),
    ],
    [stopInWords() && h("p.quiet", {}, stopInWords()), h("button.primary", {}, "Start")],
  );
}

function beginsField(draft, labels) {
  const isShared = (label) => labels.indexOf(label) !== labels.lastIndexOf(label);
  const seats = labels.map((label, index) => [index + 1, isShared(label) ? `${label} ${index + 1}` : label]);
  const choose = (seat) => edit(draft, "begins", seat);
  const title = draft.moves.trim() ? "Who moves next" : "Who begins";
  if (seats.length > MOST_SEGMENTS) return field(title, select(seats, draft.begins, choose));
  return choice(title, seats.map(([value, label]) => ({ value, label })), draft.begins, choose);
}

export function movesField(draft) {
  const oninput = ({ target }) => edit(draft, "moves", target.value);
  const props = { value: draft.moves, rows: 5, spellcheck: "false", autocapitalize: "off", oninput };
  return field("Moves, as they were published", h("textarea", props));
}

export function presetSelect(draft) {
  const presets = model.games.flatMap((game) => game.presets.map((preset) => ({ game, preset })));
  const closest = presetOf(draft.game, draft.options);
  const options = presets.map((each) => [each, each.preset.title]);
  const chosen = presets.find(({ preset }) => preset === closest);
  if (!chosen) {
    const title = model.games.find(({ id }) => id === draft.game)?.title ?? draft.game;
    options.push([undefined, `${title}, your own way`]);
  }
  return select(options, chosen, (each) => each && choosePreset(draft, each));
}

function choosePreset(draft, { game, preset }) {
  // A game's usual length comes and goes with the game.
  const hadUsual = model.games.find(({ id }) => id === draft.game)?.games;
  if (game.id !== draft.game) draft.games = game.games ?? (hadUsual ? USUAL_LENGTH : draft.games);
  draft.game = game.id;
  draft.typed.clear();
  edit(draft, "options", { ...preset.options });
}
