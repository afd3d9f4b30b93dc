// The Play page: a controller for a phone held in one hand.

import { h } from "./dom.js";
import { grid, isCell } from "./grid.js";
import { sendForTurn } from "./link.js";
import { mark, pieceOn } from "./marks.js";
import { openMatchSheet, playAgain } from "./match.js";
import { capital, model, playsSeat } from "./model.js";
import { pad, press } from "./pad.js";
import { matchLine, scoreboard } from "./seats.js";
import { icon, openSheet, sheet } from "./widgets.js";

const MOVES_SHOWN = 4;

export const playPage = { title: "Play", path: "/", draw, onPress };

function draw(state) {
  const myTurn = playsSeat(state.to_move);
  // Someone else's menu does not answer this browser, which may go on playing.
  const myMenu = [null, undefined, model.me].includes(state.menu?.owner) && state.menu;
  const board = grid(state, { flipped: isFlipped(state), active: myTurn, onTap: tapCell });
  return h(
    "main.play",
    {},
    scoreboard(state, { open: true }),
    h("div.headline", {}, h("h1", {}, headline(state)), h("p.quiet", {}, matchLine(state))),
    h(
      "div.stage",
      { vars: { columns: state.board.width, rows: state.board.height } },
      state.asleep ? sleeping() : myMenu ? menu(myMenu) : board,
    ),
    h(
      "div.strip",
      {},
      (myTurn && !myMenu && words(state)) || nextStep(state) || lastMoves(state),
    ),
    actions(state),
    pad(onPress),
  );
}

function headline(state) {
  const mine = state.players[state.to_move - 1]?.device === model.me;
  return mine && state.status_id === "to_move" ? "Your move" : state.status;
}

/** The board is turned round for a browser that plays the second side alone. */
function isFlipped({ board, match }) {
  return board.facing && playsSeat(3 - match.first) && !playsSeat(match.first);
}

/** On a board that is turned round, the cursor should still go the way of the arrow. */
function onPress(button) {
  const { state } = model;
  const mirrored = isFlipped(state) && !state.menu && isCell(state.choices[0], state.board);
  return press((mirrored && { left: "right", right: "left" }[button]) || button);
}

function pick(choice) {
  return sendForTurn({ type: "pick", choice });
}

async function tapCell(name) {
  const { board, choices, picked } = model.state;
  const inColumn = (each) => isCell(each, board) && each[0] === name[0];
  const choice = (board.gravity && !choices.includes(name) && choices.find(inColumn)) || name;
  if (picked.length === 0 || choices.includes(choice)) return pick(choice);
  // A tap elsewhere puts the piece down, and picks up the one that is there.
  while (model.state.picked.length > 0) if (!(await pick("back"))) return;
  if (!picked.includes(name) && model.state.choices.includes(name)) await pick(name);
}

function menu({ title, items, details, index, kind }) {
  const item = (text, position) =>
    h(
      "button",
      {
        classes: { cursor: position === index },
        "aria-current": position === index,
        vars: { ink: kind === "color" ? `var(--${text})` : null },
        onclick: () => pick(text),
      },
      kind === "color" && h("span.lamp"),
      h("span.item", {}, capital(text)),
      h("span.quiet", {}, details[position]),
    );
  return h(
    "div.menu",
    { role: "group", "aria-label": title, classes: { palette: kind === "color" } },
    kind !== "welcome" && kind !== "color" && h("h2", {}, title),
    items.map(item),
  );
}

function sleeping() {
  return h("button.primary", { onclick: () => press("ok") }, "Wake the table");
}

function words(state) {
  const choices = state.choices.filter((choice) => !isCell(choice, state.board));
  const player = state.players[state.to_move - 1];
  const own = state.board.cells.filter((cell) => cell?.seat === player.seat);
  const colors = new Set(own.map((cell) => pieceOn(cell, state).rgb));
  const button = (word) => {
    const pieces = Object.values(state.pieces);
    const piece = pieces.find(({ name, rgb }) => name === word && colors.has(rgb));
    const props = { classes: { cursor: state.cursor === word }, onclick: () => pick(word) };
    return h("button.word", props, piece && mark(piece, player), capital(word));
  };
  return choices.length > 0 && choices.map(button);
}

function nextStep({ phase, menu, asleep }) {
  if (menu?.kind === "phone") return h("p.quiet", {}, "You are in. Press OK on the table.");
  if (menu?.owner && menu.owner !== model.me) return h("p.quiet", {}, "Someone has the menu open.");
  const label = { game_over: "Next game", match_over: "Play again" }[phase];
  const onclick = phase === "match_over" ? playAgain : () => press("ok");
  return label && !menu && !asleep && h("button.primary", { onclick }, label);
}

function lastMoves({ moves }) {
  const hidden = Math.max(0, moves.length - MOVES_SHOWN);
  const item = (move, index) => h("li", {}, h("span.quiet", {}, `${hidden + index + 1}. `), move);
  return h("ol.moves", { "aria-label": "Last moves" }, moves.slice(hidden).map(item));
}

function actions({ can, menu, hint_wanted: thinking }) {
  const action = (name, label, enabled, onclick) =>
    h("button.plain", { disabled: !enabled, onclick }, icon(name), label);
  const offered = (type) => can.includes(type);
  return h(
    "div.actions",
    {},
    action("undo", "Undo", offered("undo"), () => sendForTurn({ type: "undo" })),
    action("hint", thinking ? "Thinking" : "Hint", offered("hint"), () =>
      sendForTurn({ type: "hint" }),
    ),
    action("resign", "Resign", offered("resign"), confirmResigning),
    action("menu", "Menu", menu?.kind !== "welcome", () => press("menu")),
    action("plus", "New match", true, openMatchSheet),
  );
}

function confirmResigning() {
  const resign = () => sendForTurn({ type: "resign" });
  const warning = h("p.quiet", {}, "The other player wins this game.");
  openSheet(() => sheet("Resign?", resign, [warning], [h("button.primary", {}, "Resign")]));
}
