// The Board page: the table's displays as they look in the flesh, with its three buttons.

import { h } from "./dom.js";
import { grid } from "./grid.js";
import { lcd } from "./lcd.js";
import { leds } from "./leds.js";
import { model, update } from "./model.js";
import { pad, press } from "./pad.js";
import { matchLine, scoreboard } from "./seats.js";
import { dotsPath } from "./widgets.js";

const PROMPTS = {
  welcome: "OK starts a match; the arrows show the options.",
  setup: "The arrows choose, and OK confirms.",
  playing: "The arrows move the cursor, and OK picks.",
  game_over: "OK starts the next game.",
  match_over: "OK starts again.",
};

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
reducedMotion.onchange = () => update();
let ledsWanted = false;

export const boardPage = {
  title: "Board",
  path: "/board",
  socket: { mirrors: 1 },
  draw,
  onPress: press,
};

function draw(state) {
  const mirrors = [...model.mirrors].sort().map(([, mirror]) => mirror);
  const area = ({ width, height }) => width * height;
  const panels = mirrors
    .filter((each) => each?.kind === "pixels")
    .sort((a, b) => area(b) - area(a));
  const text = mirrors.find((each) => each?.kind === "text");
  // The LEDs pulse and blink, so whoever asks for less motion gets the still board first.
  const still = reducedMotion.matches && !ledsWanted;
  const showLeds = () => ((ledsWanted = true), update());
  return h(
    "main.hardware",
    {},
    h(
      "div.cabinet.panel",
      {},
      h("div.window", {}, panels[0] && !still ? leds(panels[0]) : grid(state, {})),
    ),
    h(
      "div.side",
      {},
      h(
        "div.headline",
        {},
        h("p.quiet.match", {}, matchLine(state)),
        h("h1", {}, state.status),
        h("p.quiet", {}, prompt(state)),
      ),
      h(
        "div.cabinet.console",
        {},
        lcd(text?.lines ?? plainLines(state), state.asleep),
        pad(press),
        keys(),
      ),
      scoreboard(state, { open: false }),
      invitation(model.poster),
      still
        ? panels.length > 0 && h("button", { onclick: showLeds }, "Show the LEDs, which pulse")
        : panels.slice(1).map((panel) => h("div.cabinet", {}, h("div.window", {}, leds(panel)))),
    ),
  );
}

function prompt({ asleep, menu, phase, pieces }) {
  if (asleep) return "Asleep. Any button wakes the table.";
  if (menu && menu.kind !== "welcome") return PROMPTS.setup;
  if (phase !== "playing") return PROMPTS[phase];
  // A few LEDs a cell cannot tell many kinds of piece apart.
  const purpose = Object.keys(pieces).length > 2 ? "see the pieces" : "click the cells";
  return `${PROMPTS.playing} Open Play to ${purpose}.`;
}

/** Stands in for an LCD that publishes no mirror. */
function plainLines({ menu, title, cursor }) {
  return menu ? [menu.title, `> ${menu.items[menu.index]}`] : [title, cursor ?? ""];
}

function keys() {
  const legend = (key, meaning) => h("span", {}, h("kbd", {}, key), ` ${meaning}`);
  return h(
    "div.legend",
    {},
    legend("← →", "move"),
    legend("Enter", "OK"),
    h("button.plain", { onclick: () => press("menu") }, legend("M", "menu")),
  );
}

function invitation(poster) {
  if (!poster) {
    return h(
      "p.invitation.quiet",
      {},
      h("span", {}, "To play from phones, start with ", h("code", {}, "glowboard play --lan")),
    );
  }
  const size = poster.qr.length + 6;
  return h(
    "div.invitation",
    {},
    h(
      "svg.qr",
      { viewBox: `-3 -3 ${size} ${size}`, role: "img", "aria-label": "Join code" },
      h("path", { d: dotsPath(poster.qr) }),
    ),
    h(
      "div",
      {},
      h("h2", {}, "Scan to play"),
      h("p.quiet", {}, "Any phone on this network is a controller. No app needed."),
      h("code", {}, poster.address),
    ),
  );
}
