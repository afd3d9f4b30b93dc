// Left, ok and right: on the screen and from the keyboard.

import { h } from "./dom.js";
import { send, sendForTurn } from "./link.js";
import { model } from "./model.js";
import { can } from "./rights.js";
import { icon } from "./widgets.js";

const DOUBLE_TAP_MS = 300;
const DOUBLE_TAP_PIXELS = 24;
const REPEAT_MS = 80; // A held arrow must stay within the web device's rate limit.
const HOLD_MS = 800;
const KEYS = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  Enter: "ok",
  " ": "ok",
  m: "menu",
  M: "menu",
};

let holdTimer;
let wasHeld = false;
let pressedAt = 0;
let isOkDown = false;
let unanswered = 0;

export async function press(button) {
  unanswered += 1;
  const reply = await (button === "ok" ? sendChoice : send)({ type: "press", button });
  unanswered -= 1;
  return reply;
}

/** Two computers change the turn faster than anyone can choose from the menu. */
export function sendChoice(input) {
  return (can("pause") && can("steer") ? send : sendForTurn)(input);
}

/**
 * The table answers sooner than a finger bounces, so a second tap would be a real second move,
 * or land on whatever has just appeared there. Steps are exempt: people hurry those on purpose.
 */
export function ignoreDoubleTaps() {
  let last = { timeStamp: -Infinity };
  const onClick = (event) => {
    // A label clicks its control too, and a key's click has no place.
    if (event.detail === 0 || event.target.closest(".step, input, select, label")) return;
    const near = Math.hypot(event.x - last.x, event.y - last.y) < DOUBLE_TAP_PIXELS;
    if (near && event.timeStamp - last.timeStamp < DOUBLE_TAP_MS) {
      event.stopPropagation();
      event.preventDefault();
    } else last = event;
  };
  addEventListener("click", onClick, { capture: true });
}

export function listenToKeys(onPress) {
  // Enter should mean ok after a click or a step, not the button that happens to have the focus.
  addEventListener("mousedown", (event) => {
    if (event.target.closest(".pad, .legend, .menu, .strip")) event.preventDefault();
  });
  addEventListener("keydown", (event) => {
    const button = KEYS[event.key] ?? (event.key === "Escape" && canCloseMenu() && "menu");
    const busy = button === "ok" ? "a, button, dialog, input" : "dialog, input";
    if (!button || event.defaultPrevented || event.target.closest(busy)) return;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    // Repeats that piled up in a stall would arrive together, and use up the rate limit.
    const isDue = unanswered === 0 && event.timeStamp - pressedAt >= REPEAT_MS;
    if (event.repeat && !(isStep(button) && isDue)) return;
    pressedAt = event.timeStamp;
    if (isStep(button)) document.activeElement.blur();
    const key = document.querySelector(`.key.${button}`);
    key?.classList.add("down");
    setTimeout(() => key?.classList.remove("down"), 120);
    if (button !== "ok") return onPress(button);
    // As on the table's button, OK counts on release, and held it opens the menu.
    isOkDown = true;
    clearTimeout(holdTimer);
    holdTimer = setTimeout(() => releaseOk() && onPress("menu"), HOLD_MS);
  });
  addEventListener("keyup", (event) => KEYS[event.key] === "ok" && releaseOk() && onPress("ok"));
  addEventListener("blur", releaseOk);
}

export function canCloseMenu() {
  return Boolean(model.state?.menu) && model.state.menu.kind !== "welcome" && can("steer");
}

function releaseOk() {
  const wasDown = isOkDown;
  isOkDown = false;
  clearTimeout(holdTimer);
  return wasDown;
}

export function pad(onPress) {
  const key = (button, label, face, props) =>
    h(
      `button.key.${button}`,
      {
        classes: { step: isStep(button) },
        "aria-label": label,
        onclick: () => onPress(button),
        ...props,
      },
      face,
    );
  return h(
    "div.pad",
    { role: "group", "aria-label": "Buttons" },
    key("left", "Left", icon("left")),
    key("ok", "OK", "OK", holdForMenu(onPress)),
    key("right", "Right", icon("right")),
  );
}

function isStep(button) {
  return ["left", "right", "up", "down"].includes(button);
}

function holdForMenu(onPress) {
  const release = () => clearTimeout(holdTimer);
  return {
    onpointerdown: (event) => {
      release();
      wasHeld = false;
      if (event.button !== 0) return;
      holdTimer = setTimeout(() => {
        wasHeld = true;
        onPress("menu");
      }, HOLD_MS);
    },
    onpointerup: release,
    onpointerleave: release,
    oncontextmenu: (event) => event.preventDefault(),
    onclick: (event) => (wasHeld && event.detail > 0) || onPress("ok"),
  };
}
