// Left, ok and right: on the screen and from the keyboard.

import { h } from "./dom.js";
import { send, sendForTurn } from "./link.js";
import { model } from "./model.js";
import { icon } from "./widgets.js";

const DOUBLE_TAP_MS = 300;
const DOUBLE_TAP_PIXELS = 24;
const REPEAT_MS = 80; // A held arrow must stay within the web device's rate limit.
const HOLD_MS = 800;
const KEYS = {
  ArrowLeft: "left",
  ArrowRight: "right",
  Enter: "ok",
  " ": "ok",
  m: "menu",
  M: "menu",
};
const MENU_KEYS = { ArrowUp: "left", ArrowDown: "right" };

let holdTimer;
let wasHeld = false;
let pressedAt = 0;

export function press(button) {
  return (button === "ok" ? sendForTurn : send)({ type: "press", button });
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
    const button = KEYS[event.key] ?? (model.state?.menu && MENU_KEYS[event.key]);
    const busy = button === "ok" ? "a, button, dialog, input" : "dialog, input";
    if (!button || event.defaultPrevented || event.target.closest(busy)) return;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (event.repeat && (!isStep(button) || event.timeStamp - pressedAt < REPEAT_MS)) return;
    pressedAt = event.timeStamp;
    if (isStep(button)) document.activeElement.blur();
    const key = document.querySelector(`.key.${button}`);
    key?.classList.add("down");
    setTimeout(() => key?.classList.remove("down"), 120);
    onPress(button);
  });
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
  return button === "left" || button === "right";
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
