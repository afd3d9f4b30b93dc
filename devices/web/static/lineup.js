// Who sits where in a new match: the sheet's fields, and the `players` that it sends.

/** @import { Player } from "glowboard/messages" */

import { h } from "./dom.js";
import { capital, update } from "./model.js";
import { select } from "./options.js";
import { ownsSeat, rights } from "./rights.js";
import { model } from "./typed.js";
import { choice, field } from "./widgets.js";

const LEVELS = ["easy", "medium", "hard", "best"];

/**
 * @typedef {object} Side
 * @property {string} who `here` at this browser, `elsewhere`, or `computer`.
 * @property {string} level
 * @property {string} [bot] Its device.
 * @property {Player} [person] Who sits there now.
 */

/**
 * The seats as they are now, so that a friend who sits down meanwhile shows; then what was chosen.
 * @param {number} count
 * @param {Partial<Side>[]} chosen
 * @param {typeof model.computers} computers
 * @returns {Side[]}
 */
export function sidesOf(count, chosen, computers) {
  const { players } = model.state;
  const moving = players.slice(count).filter(isHeld);
  return Array.from({ length: count }, (_, index) => {
    const player = (!isHeld(players[index]) && moving.shift()) || players[index];
    const like = player ?? players[players.length - 1];
    const isComputer = like.kind === "computer" && computers.length > 0 && count > 1;
    const person = player?.kind === "human" ? player : undefined;
    const usual = { who: isComputer ? "computer" : placeOf(person), level: like.level ?? "best" };
    const side = { ...usual, bot: like.device, ...(count > 1 && chosen[index]), person };
    return {
      ...side,
      bot: computers.find(({ bot, device }) => bot && device === side.bot)?.device,
    };
  });
}

/** @param {Side[]} sides */
export function playersOf(sides) {
  return sides.map(({ who, level, bot, person }) => {
    if (who === "computer") return { kind: "computer", ...(bot ? { device: bot } : { level }) };
    if (who === "here" && !model.controller) return { kind: "human", device: model.me };
    if (isHeld(person)) return { kind: "human" };
    // The table's own players are known only by their names and colours.
    const stays = person && !person.away && (model.controller || !person.open);
    const name = stays && person.name !== `Player ${person.seat}` ? person.name : null;
    return { kind: "human", device: null, name, color: model.controller && person?.color };
  });
}

/**
 * Someone who gives up their only seat takes their name to the next one at this browser.
 * @param {Side[]} sides
 */
export function labelsOf(sides) {
  const own = sides.filter(({ person }) => person && ownsSeat(person.seat));
  const displaced = own.length === 1 && own[0].who !== "here" ? own : [];
  return sides.map(({ who, bot, person }, index) => {
    if (who === "computer") {
      return model.computers.find(({ device }) => device === bot)?.bot ?? "Computer";
    }
    const stays = person && !person.open && who === placeOf(person) && !isGone(person);
    const named = stays ? person : who === "here" && displaced.pop()?.person;
    return named ? named.name : `Player ${index + 1}`;
  });
}

/**
 * @param {Side[]} sides
 * @param {Partial<Side>[]} chosen
 * @param {typeof model.computers} computers
 */
export function sideFields(sides, chosen, computers) {
  const levels = LEVELS.map((level) => ({ value: level, label: capital(level) }));
  const bots = computers.filter(({ bot }) => bot).map(({ device, bot }) => [device, bot]);
  return sides.map(({ who, level, bot, person }, index) => {
    const seat = index + 1;
    const set = (/** @type {string} */ name) => (/** @type {string} */ value) => {
      chosen[index] = { ...chosen[index], [name]: value };
      if (name === "who" && who === "here") keepASeat(sides, chosen, index);
      update();
    };
    // One who has left is still on the scoreboard, but their seat is open in the next match.
    const isFree = person?.open || (person?.away && !person.device);
    const friend = !isFree && placeOf(person) === "elsewhere" ? person : undefined;
    const isTaken = Boolean(friend?.device && !isGone(friend) && !model.controller);
    const here = { value: "here", label: model.controller ? "Person" : "Here", disabled: isTaken };
    const elsewhere = { value: "elsewhere", label: friend ? friend.name : "A friend" };
    const places = [
      ...(!model.controller ? [here, elsewhere] : [friend ? elsewhere : here]),
      { value: "computer", label: "Computer", disabled: isTaken || computers.length === 0 },
    ];
    const opponents = select([[undefined, "Computer"], ...bots], bot, set("bot"));
    return h(
      "div.fields",
      {},
      choice(`Seat ${seat}`, places, who, set("who")),
      who === "computer" && bots.length > 0 && field(`Player of seat ${seat}`, opponents),
      who === "computer" && !bot && choice(`Level of seat ${seat}`, levels, level, set("level")),
    );
  });
}

/**
 * Whoever gives their last seat away means to play in a free one.
 * @param {Side[]} sides
 * @param {Partial<Side>[]} chosen
 * @param {number} given
 */
function keepASeat(sides, chosen, given) {
  if (sides.some(({ who }, index) => who === "here" && index !== given)) return;
  const free = sides.findIndex(({ who, person }) => who === "elsewhere" && (person?.open ?? true));
  if (free >= 0) chosen[free] = { ...chosen[free], who: "here" };
}

/**
 * A browser with one seat leaves the rest to friends. One with none, or with several, plays them.
 * @param {Player} [person]
 */
function placeOf(person) {
  if (person && ownsSeat(person.seat)) return "here";
  if (model.controller) return isHeld(person) ? "elsewhere" : "here";
  const { length } = rights().owns;
  return length === 0 || (length > 1 && (person?.open ?? true)) ? "here" : "elsewhere";
}

/** @param {Player} [player] */
function isHeld(player) {
  return player?.kind === "human" && Boolean(player.device);
}

/** @param {Player} person */
function isGone({ seat, away, idle }) {
  return !ownsSeat(seat) && (away || idle || rights().joins.includes(seat));
}
