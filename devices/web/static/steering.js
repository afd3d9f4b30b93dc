// Games whose buttons are moves: the d-pad, swipes, and the countdown.

/** @import { State } from "glowboard/messages" */

import { h } from "./dom.js";
import { send } from "./link.js";
import { capital, colorOf, watch } from "./model.js";
import { can } from "./rights.js";
import { model } from "./typed.js";
import { icon } from "./widgets.js";

/** @typedef {(button: string, seat?: number) => unknown} OnPress */

const SWIPE_PIXELS = 22;
// Players keep pressing for a moment after a crash, and right would start the next game.
const AFTERMATH_MS = 1000;

let endedAt = -Infinity;
let wasPlaying = false;
/** @type {{ x: number, y: number, way: string | null } | null} */
let swipe = null;

watch(() => {
  const { state } = model;
  if (wasPlaying && state?.result && hasButtons(state)) endedAt = performance.now();
  wasPlaying = state?.phase === "playing";
});

/** @param {State} state */
export function hasButtons({ buttons = {} }) {
  return Object.keys(buttons).length > 0;
}

/**
 * Whether this button would make a move at once.
 * @param {string} button
 */
export function isMove(button) {
  const { buttons, picked } = model.state;
  return Boolean(buttons?.[button]) && picked.length === 0 && can("move") && !can("steer");
}

export function hasJustEnded() {
  return Boolean(model.state.result) && performance.now() - endedAt < AFTERMATH_MS;
}

/**
 * Presses do not wait for each other's answers. In real time any turn of this game will do, so the
 * turn only keeps a late press out of whatever follows.
 * @param {string} button
 * @param {number} [seat]
 */
export function steer(button, seat) {
  const { real_time: realTime, turn } = model.state;
  return send({ type: "press", button, seat, ...(realTime && { turn }) }, ["stale_turn"]);
}

/**
 * A key that acts as the finger lands. A click with no `detail` comes from a keyboard.
 * @param {() => unknown} act
 */
function atOnce(act) {
  return {
    onpointerdown: (/** @type {PointerEvent} */ event) => event.button === 0 && act(),
    onclick: (/** @type {MouseEvent} */ event) => event.detail === 0 && act(),
    oncontextmenu: (/** @type {Event} */ event) => event.preventDefault(),
  };
}

/**
 * @param {OnPress} onPress
 * @param {unknown} ok The key in its corner.
 * @param {State["players"][number]} [player] Whose it is, where several steer at one screen.
 */
export function dpad(onPress, ok, player) {
  const key = (/** @type {string} */ way) =>
    h(
      `button.key.step.${way}`,
      { "aria-label": capital(way), ...atOnce(() => onPress(way, player?.seat)) },
      icon(way),
    );
  const vars = { ink: player && colorOf(player) };
  const props = { role: "group", "aria-label": player?.name ?? "Buttons", vars };
  return h("div.pad.cross", props, ["up", "left", "down", "right"].map(key), ok);
}

/**
 * The properties of an element that takes swipes. A finger may change its way without lifting.
 * @param {OnPress} onPress
 */
export function swipes(onPress) {
  const isSwiped = ["left", "right", "up", "down"].some(isMove);
  const onpointerdown = (/** @type {PointerEvent} */ { x, y }) => {
    swipe = { x, y, way: null };
  };
  const onpointermove = (/** @type {PointerEvent} */ { x, y, buttons }) => {
    if (!swipe || !buttons) return;
    const [across, down] = [x - swipe.x, y - swipe.y];
    if (Math.hypot(across, down) < SWIPE_PIXELS) return;
    const [sideways, upright] = [across < 0 ? "left" : "right", down < 0 ? "up" : "down"];
    const way = Math.abs(across) > Math.abs(down) ? sideways : upright;
    // Outside real time, a swipe that curves is still one move.
    const isNew = model.state.real_time ? way !== swipe.way : !swipe.way;
    swipe = { x, y, way };
    if (isNew && isMove(way)) onPress(way);
  };
  const onpointerup = () => {
    swipe = null;
  };
  return isSwiped ? { "data-swipes": "", onpointerdown, onpointermove, onpointerup } : {};
}

/** @param {State} state */
export function countdown({ real_time: realTime, paused }) {
  const count = !paused && realTime?.countdown;
  return count ? h("div.countdown", { "aria-hidden": true }, count) : null;
}
