// The sheet that starts a match, with the games of the engine's catalog.

import { clockField } from "./clock.js";
import { h } from "./dom.js";
import { send } from "./link.js";
import { capital, model, watch } from "./model.js";
import { numberInput, optionFields, select } from "./options.js";
import { choice, edit, field, openSheet, sheet } from "./widgets.js";

const LEVELS = ["easy", "medium", "hard", "best"];
const USUAL_LENGTH = 3;
const LENGTH = { type: "integer", minimum: 1, maximum: 999 };

export function openMatchSheet() {
  const draft = likeThisMatch();
  openSheet(() => matchSheet(draft));
}

function likeThisMatch() {
  const { game, options, match, players, clock } = model.state;
  return {
    game,
    options: { ...options },
    typed: new Set(),
    games: match.games,
    first: 1,
    clock: clock?.control ?? null,
    sides: players.map(({ kind, level, device }) => ({
      kind,
      level: level ?? "best",
      device: model.computers.find((each) => each.bot && each.device === device)?.device,
    })),
  };
}

/** Who would be in each seat. Someone who gives their seat to the computer takes the other. */
function lineUp({ sides }) {
  const { players } = model.state;
  const own = players.findIndex(({ device }) => device === model.me);
  const other = players[1 - own];
  const isOpen = other && sides[1 - own].kind === "human" && !(other.kind === "human" && other.device);
  const people = isOpen && sides[own].kind === "computer" ? [...players].reverse() : players;
  return sides.map(({ kind, level, device }, index) => {
    const { color, ...person } = people[index];
    const usual = `Player ${index + 1}`;
    if (kind === "computer") {
      const bot = model.computers.find((each) => each.device === device)?.bot;
      return { label: bot ?? "Computer", player: { kind, color, level, device } };
    }
    const stays = person.kind === "human" && (person.device || !person.away);
    // A held seat keeps its name by itself; a shared one would lose it.
    const name = stays && !person.device && person.name !== usual ? person.name : undefined;
    return { label: stays ? person.name : usual, player: { kind, color, name } };
  });
}

function matchSheet(draft) {
  const game = model.games.find(({ id }) => id === draft.game);
  const computers = model.computers.filter(({ games }) => games.includes(draft.game));
  for (const side of draft.sides) {
    if (!computers.some(({ device }) => device === side.device)) side.device = undefined;
  }
  const labels = lineUp(draft).map(({ label }) => label);
  const beginners = labels.map((label, index) => ({
    value: index + 1,
    label: labels[0] === labels[1] ? `${label} ${index + 1}` : label,
  }));
  const length = numberInput(LENGTH, draft.games, (games) => edit(draft, "games", games));
  const options = game ? optionFields(game.options, draft.options, draft.typed) : [];
  return sheet(
    "New match",
    () => start(draft),
    [
      field("Game", presetSelect(draft)),
      h("div.options", { key: draft.game }, options),
      ...draft.sides.map((side, index) => sideFields(side, index + 1, computers)),
      computers.length === 0 && h("p.quiet", {}, "No computer player is online for this game."),
      choice("Who begins", beginners, draft.first, (seat) => edit(draft, "first", seat)),
      h(
        "div.options",
        {},
        field("Games in the match", length),
        clockField(draft.clock, (clock) => edit(draft, "clock", clock)),
      ),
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
  draft.typed.clear();
  edit(draft, "options", { ...preset.options });
}

function sideFields(side, seat, computers) {
  const kinds = [
    { value: "human", label: "Person" },
    { value: "computer", label: "Computer", disabled: computers.length === 0 },
  ];
  const levels = LEVELS.map((level) => ({ value: level, label: capital(level) }));
  const bots = computers.filter(({ bot }) => bot).map(({ device, bot }) => [device, bot]);
  const opponents = select([[undefined, "Computer"], ...bots], side.device, (device) =>
    edit(side, "device", device),
  );
  const isComputer = side.kind === "computer";
  return h(
    "div.fields",
    {},
    choice(`Seat ${seat}`, kinds, side.kind, (kind) => edit(side, "kind", kind)),
    isComputer && bots.length > 0 && field(`Player of seat ${seat}`, opponents),
    isComputer &&
      !side.device &&
      choice(`Level of seat ${seat}`, levels, side.level, (level) => edit(side, "level", level)),
  );
}

/**
 * `first` is the seat with the game's first side, but a position may have the second to move.
 * Only the game knows, so the match is set up again if the wrong seat turns out to begin.
 */
async function start(draft) {
  const { game, options, games, first, clock } = draft;
  const players = lineUp(draft).map(({ player }) => player);
  const input = { type: "new_match", game, options, games, first, clock, players };
  const reply = await send(input);
  if (!reply) return false;
  const { moves, to_move: mover } = await stateFrom(reply.seq);
  const hasMovedFirst = moves.length > 0 && players[first - 1].kind === "human";
  const isWrong = moves.length === 0 ? mover === 3 - first : hasMovedFirst;
  return isWrong ? send({ ...input, first: 3 - first }) : true;
}

let awaited = null;
watch(() => awaited && model.state.seq >= awaited.seq && awaited.resolve(model.state));

function stateFrom(seq) {
  if (model.state.seq >= seq) return model.state;
  return new Promise((resolve) => (awaited = { seq, resolve }));
}
