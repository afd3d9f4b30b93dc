// The sheet that starts a match, with the games of the engine's catalog.

import { h } from "./dom.js";
import { send, sendForTurn } from "./link.js";
import { capital, model } from "./model.js";
import { numberInput, optionFields, select } from "./options.js";
import { choice, edit, field, openSheet, sheet } from "./widgets.js";

const LEVELS = ["easy", "medium", "hard", "best"];
const USUAL_LENGTH = 3;
const LENGTH = { type: "integer", minimum: 1, maximum: 999 };

export function openMatchSheet() {
  const draft = likeThisMatch();
  openSheet(() => matchSheet(draft));
}

export function playAgain() {
  return sendForTurn(newMatch(likeThisMatch()));
}

function likeThisMatch() {
  const { game, options, match, players } = model.state;
  return {
    game,
    options: { ...options },
    games: match.games,
    first: 1,
    sides: players.map(({ kind, level }) => ({ kind, level: level ?? "best" })),
  };
}

function matchSheet(draft) {
  const game = model.games.find(({ id }) => id === draft.game);
  const computers = model.computers.filter(({ games }) => games.includes(draft.game));
  const nameOf = (side, index) => {
    const player = model.state.players[index];
    if (side.kind === player.kind) return player.name;
    return side.kind === "computer" ? "Computer" : `Player ${index + 1}`;
  };
  const beginners = draft.sides.map((side, index) => ({
    value: index + 1,
    label: nameOf(side, index),
  }));
  const length = numberInput(LENGTH, draft.games, (games) => edit(draft, "games", games));
  return sheet(
    "New match",
    () => send(newMatch(draft)),
    [
      field("Game", presetSelect(draft)),
      h("div.options", { key: draft.game }, game ? optionFields(game.options, draft.options) : []),
      ...draft.sides.map((side, index) => sideFields(side, index + 1, computers)),
      computers.length === 0 && h("p.quiet", {}, "No computer player is online for this game."),
      choice("Who begins", beginners, draft.first, (seat) => edit(draft, "first", seat)),
      field("Games in the match", length),
      model.state.phase === "playing" && h("p.quiet", {}, "This ends the match being played."),
    ],
    [h("button.primary", {}, "Start")],
  );
}

function presetSelect(draft) {
  const presets = model.games.flatMap((game) => game.presets.map((preset) => ({ game, preset })));
  const fits = ({ game, preset }) =>
    game.id === draft.game &&
    Object.entries(preset.options).every(([name, value]) => draft.options[name] === value);
  const options = presets.map((each) => [each, each.preset.title]);
  const chosen = presets.find(fits);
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
  edit(draft, "options", { ...preset.options });
}

function sideFields(side, seat, computers) {
  const kinds = [
    { value: "human", label: "Person" },
    { value: "computer", label: "Computer", disabled: computers.length === 0 },
  ];
  const levels = LEVELS.map((level) => ({ value: level, label: capital(level) }));
  return h(
    "div.fields",
    {},
    choice(`Seat ${seat}`, kinds, side.kind, (kind) => edit(side, "kind", kind)),
    side.kind === "computer" &&
      choice(`Level of seat ${seat}`, levels, side.level, (level) => edit(side, "level", level)),
  );
}

function newMatch({ game, options, games, first, sides }) {
  const players = sides.map(({ kind, level }, index) => ({
    kind,
    color: model.state.players[index].color,
    level: kind === "computer" ? level : undefined,
  }));
  return { type: "new_match", game, options, games, first, players };
}
