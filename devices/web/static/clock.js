// The players' clocks. The engine publishes no ticks, so the page counts down by itself.

/** @import { Player, TimeControl } from "glowboard/messages" */

import { h } from "./dom.js";
import { deviceTime } from "./link.js";
import { isLive, update } from "./model.js";
import { select } from "./options.js";
import { model } from "./typed.js";
import { field } from "./widgets.js";

const SHORT_SECONDS = 10;
/** @type {TimeControl[]} */
const CONTROLS = [
  { move_seconds: 5 },
  { move_seconds: 30 },
  { seconds: 60 },
  { seconds: 180, increment: 2 },
  { seconds: 300 },
  { seconds: 600, increment: 5 },
];

let redraw = 0;

/** @param {Player} player */
export function clockOf({ seat }) {
  const { clock } = model.state;
  if (!clock) return null;
  const running = clock.running === seat;
  const spent = running ? Math.max(0, deviceTime() - model.heardAt) : 0;
  const left = Math.max(0, clock.left[seat - 1] - spent);
  if (running && left > 0 && isLive()) {
    clearTimeout(redraw);
    redraw = setTimeout(update, 1000 * (left % 1) + 5);
  }
  const classes = { running, short: running && left <= SHORT_SECONDS };
  return h("span.clock", { role: "timer", classes }, asTime(Math.ceil(left)));
}

/**
 * @param {TimeControl | null} chosen
 * @param {(control: TimeControl | null) => void} onChoose
 */
export function clockField(chosen, onChoose) {
  const byLabel = new Map([null, ...CONTROLS, chosen].map((each) => [inWords(each), each]));
  const options = [...byLabel].map(([label, control]) => [control, label]);
  return field("Clock", select(options, chosen, onChoose));
}

/** @param {number} seconds */
function asTime(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const pad = (/** @type {number} */ number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds % 60)}`;
}

/** @param {TimeControl | null} control */
function inWords(control) {
  if (!control) return "Off";
  const allowance = control.seconds ?? control.move_seconds ?? 0;
  const time = allowance % 60 ? `${allowance} s` : `${allowance / 60} min`;
  if (control.move_seconds) return `${time} a move`;
  return control.increment ? `${time} + ${control.increment} s` : time;
}
