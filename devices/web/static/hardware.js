// The Board page: the table's displays as they look in the flesh, with its three buttons.

import { bestScores, reviewLink } from "./afterwards.js";
import { moveSoFar, words } from "./choices.js";
import { dice } from "./dice.js";
import { h } from "./dom.js";
import { offerLine } from "./endings.js";
import { grid, isCell } from "./grid.js";
import { squaresOf } from "./layout.js";
import { lcd } from "./lcd.js";
import { leds } from "./leds.js";
import { model, update } from "./model.js";
import { pad, press } from "./pad.js";
import { piecesBoard, piecesControls, usesPieces } from "./pieces.js";
import { can, rights } from "./rights.js";
import { matchLine, scoreboard, statusLine } from "./seats.js";
import { countdown, hasButtons, swipes } from "./steering.js";
import { point, takesTaps, tap } from "./taps.js";
import { tournamentPanel } from "./tournament.js";
import { dotsPath } from "./widgets.js";

const PROMPTS = {
  welcome: "OK starts a match; the arrows show the options.",
  setup: "The arrows choose, and OK confirms.",
  playing: "Click a cell, or use the arrows and OK.",
  game_over: "OK starts the next game.",
  match_over: "Right plays again, and OK goes to the options.",
};
// A cell of fewer LEDs a side than this cannot show a figure or a number.
const LEGIBLE_LEDS = 7;
const SCORES_SHOWN = 5;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
reducedMotion.onchange = () => update();
let ledsWanted = false;
let drawn = {};

export const boardPage = {
  title: "Board",
  socket: { mirrors: 1 },
  draw,
  onPress: press,
};

function draw(state) {
  const { tournament } = model;
  const inTournament = tournament && (tournament.running || state.match.tournament);
  const mirrors = [...model.mirrors].sort().map(([, mirror]) => mirror);
  const area = ({ width, height }) => width * height;
  const panels = mirrors
    .filter((each) => each?.kind === "pixels")
    .sort((a, b) => area(b) - area(a));
  const text = mirrors.find((each) => each?.kind === "text");
  // The LEDs pulse and blink, so whoever asks for less motion gets the still board first.
  const still = reducedMotion.matches && !ledsWanted;
  const showLeds = () => ((ledsWanted = true), update());
  const lit = panels[0] && !still;
  const both = lit && (usesPieces() || needsDrawing(state, panels[0]));
  const onCell = takesTaps(state) && ((index) => tap(squaresOf(state.board)[index]?.name));
  const cabinet = (look, ...content) => h(`div.cabinet.${look}`, swipes(press), h("div.window", {}, content.flat()));
  const isMoving = can("move") && !can("steer");
  return h(
    "main.hardware",
    { classes: { both: both && !tournament, cup: tournament } },
    cabinet("panel", lit && !both ? leds(panels[0], onCell) : [drawnBoard(state), countdown(state)]),
    both && !tournament && cabinet("beside", leds(panels[0], onCell)),
    h(
      "div.side",
      {},
      h(
        "div.headline",
        {},
        h("p.quiet.match", {}, matchLine(state)),
        h("h1", {}, statusLine(state)),
        state.offer && !can("steer") ? h("div.strip", {}, offerLine(state)) : h("p.quiet", {}, prompt(state)),
      ),
      h(
        "div.cabinet.console",
        {},
        lcd(text?.lines ?? plainLines(state), state.asleep),
        pad(press),
        keys(),
      ),
      // Below the buttons, which must stay under the pointer as this comes and goes.
      h(
        "div.strip",
        {},
        bestScores(state, SCORES_SHOWN) ?? dice(state),
        isMoving && [moveSoFar(state), ...words(state)],
        !inTournament && reviewLink(state),
      ),
      !inTournament && piecesControls(state),
      (!tournament || inTournament) && scoreboard(state, { open: false }),
      !inTournament && invitation(model.poster),
      still
        ? panels.length > 0 && h("button", { onclick: showLeds }, "Show the LEDs, which pulse")
        : panels.slice(1).map((panel) => cabinet("extra", leds(panel, onCell))),
    ),
    tournament && tournamentPanel(tournament),
  );
}

/** Whether the game has more to show than two kinds of piece, and too few LEDs to show it with. */
function needsDrawing({ board, pieces }, panel) {
  const isPlain = Object.keys(pieces).length <= 2 && board.cells.every((cell) => cell?.count == null);
  const room = Math.min(panel.width / board.width, panel.height / board.height);
  return room < 1 || (!isPlain && room < LEGIBLE_LEDS);
}

/** Drawn once for each state, and not for each of the LEDs' frames. */
function drawnBoard(state) {
  if (usesPieces()) return piecesBoard(state);
  if (drawn.state !== state) {
    const active = state.players[state.to_move - 1]?.kind === "human";
    drawn = { state, node: grid(state, { active, onTap: takesTaps(state) ? tap : null, onReach: point }) };
  }
  return drawn.node;
}

function prompt(state) {
  const { asleep, menu, phase, paused, match, choices, board } = state;
  if (asleep) return "Asleep. Any button wakes the table.";
  if (rights().can.length === 0 && rights().owns.length === 0) {
    return match.tournament ? "A tournament is on. You are watching." : "You are watching.";
  }
  if (menu && menu.kind !== "welcome") return PROMPTS.setup;
  if (can("move") && hasButtons(state)) {
    const isShared = state.real_time && rights().plays.length > 1;
    return isShared ? "The arrows steer one player, and W A S D the next." : "Use the arrows, or swipe.";
  }
  if (can("move") && !isCell(choices[0], board)) return "Click a choice, or use the arrows and OK.";
  if (can("pause") && (phase === "playing" || !state.real_time)) return paused ? "OK goes on." : "The menu can pause or stop the match.";
  if (phase === "match_over" && match.tournament) {
    return model.tournament?.running ? "The tournament goes on. The menu can stop it." : "OK goes to the options.";
  }
  if (phase === "playing" && model.state.sensed) return "";
  return phase === "playing" && !can("move") ? "" : PROMPTS[phase];
}

/** Stands in for an LCD that publishes no mirror. */
function plainLines({ menu, title, cursor, real_time: realTime }) {
  return menu ? [menu.title, `> ${menu.items[menu.index]}`] : [title, (!realTime && cursor) || ""];
}

function keys() {
  const legend = (key, meaning) => h("span", {}, h("kbd", {}, key), ` ${meaning}`);
  return h(
    "div.legend",
    {},
    legend(hasButtons(model.state) ? "← ↑ ↓ →" : "← →", "move"),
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
  if (poster.qr.length === 0) {
    return h("p.invitation.quiet", {}, "No network. Connect this machine, and phones can join.");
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
