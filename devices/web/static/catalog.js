// What the catalog says of a game with given options, and which computers can play it.

/** @import { Options } from "./typed.js" */

import { model } from "./typed.js";

/**
 * The preset that these options come closest to.
 * @param {string} game
 * @param {Options} options
 */
export function presetOf(game, options) {
  const fitting = presetsOf(game).filter((preset) =>
    Object.entries(preset.options).every(([name, value]) => options[name] === value),
  );
  return fitting.sort((a, b) => Object.keys(b.options).length - Object.keys(a.options).length)[0];
}

/**
 * @param {string} game
 * @param {Options} options
 */
export function seatsOf(game, options) {
  const { state } = model;
  const isAsNow = Object.entries(state.options).every(([name, value]) => options[name] === value);
  if (game === state.game && isAsNow) return state.players.length;
  if (Number.isInteger(options.players)) return Math.min(Math.max(Number(options.players), 1), 6);
  return (presetOf(game, options) ?? presetsOf(game)[0])?.seats ?? 2;
}

/**
 * @param {{ game: string, options: Options }} variant
 * @param {number} seats
 */
export function computersFor({ game, options }, seats = seatsOf(game, options)) {
  const needs = needsOf({ game, options }, seats);
  return model.computers.filter(
    ({ games, handles }) => games.includes(game) && needs.every((need) => handles.includes(need)),
  );
}

/**
 * Reviews and trees are of games for two who take turns, with no chance.
 * @param {{ game: string, options: Options }} variant
 */
export function isAnalysable(variant, seats = seatsOf(variant.game, variant.options)) {
  return seats === 2 && needsOf(variant, seats).length === 0;
}

/** @param {{ game: string, options: Options }} variant */
export function analystsFor(variant, seats = seatsOf(variant.game, variant.options)) {
  return isAnalysable(variant, seats) ? computersFor(variant, seats) : [];
}

/**
 * @param {{ game: string, options: Options }} variant
 * @param {number} seats
 */
export function needsOf({ game, options }, seats) {
  const presets = [presetOf(game, options), ...presetsOf(game)];
  const alike = presets.find((preset) => preset?.seats === seats);
  return alike?.needs ?? presets.flatMap((preset) => preset?.needs ?? []);
}

/**
 * Whether the computers that were asked are all offline. Bots count only if no AI was asked.
 * @param {typeof model.computers} asked
 */
export function haveGone(asked) {
  const own = asked.filter(({ bot }) => !bot);
  const online = model.computers.map(({ device }) => device);
  return !(own.length > 0 ? own : asked).some(({ device }) => online.includes(device));
}

/** @param {string} game */
function presetsOf(game) {
  return model.games.find(({ id }) => id === game)?.presets ?? [];
}
