// The two players: their cards, and the sheet for sitting down.

import { h } from "./dom.js";
import { send } from "./link.js";
import { mark } from "./marks.js";
import { recall, remember } from "./memory.js";
import { capital, colorOf, model, mySeat } from "./model.js";
import { choice, closeSheet, edit, field, openSheet, sheet } from "./widgets.js";

const COLORS = ["red", "green", "blue", "yellow", "magenta", "cyan"];
const MAX_NAME_LENGTH = 24;

/** With `open`, each card is the button for taking that seat. */
export function scoreboard(state, { open }) {
  const cards = state.players.map((player) => card(player, state, open));
  return h("div.scoreboard", { role: "group", "aria-label": "Players" }, cards);
}

export function matchLine({ title, match, phase, result }) {
  // A line or a full board speaks for itself.
  const reason = result && !["line", "full"].includes(result.reason) && result.reason;
  const draws = match.draws > 0 && `${match.draws} drawn`;
  const started = phase !== "welcome" && phase !== "setup";
  const length = started ? `game ${match.number} of ${match.games}` : `${match.games} games`;
  return [reason && capital(reason.replaceAll("_", " ")), title, match.games > 1 && length, draws]
    .filter(Boolean)
    .join(" · ");
}

function card(player, state, open) {
  const piece = emblem(player, state);
  const mine = player.device === model.me;
  const free = player.kind === "human" && !player.device;
  const note = [standing(player, open), !state.pieces[player.side] && player.side]
    .filter(Boolean)
    .join(" · ");
  return h(
    open ? "button.player" : "div.player",
    {
      classes: { mine, inviting: open && free && !mySeat(), moving: state.to_move === player.seat },
      vars: { ink: colorOf(player) },
      onclick: open ? () => openSeatSheet(player) : null,
    },
    h("span.spoken", {}, `Seat ${player.seat}:`),
    h("span.badge", {}, piece ? mark(piece, player) : h("span.lamp")),
    h("span.who", {}, h("bdi.name", {}, player.name), h("span.note", {}, note)),
    h("span.score", {}, player.score),
    h("span.spoken", {}, `won, ${player.color}`),
  );
}

/** The piece that stands for a player: the one named after its side, or its only kind. */
function emblem({ seat, side }, { board, pieces }) {
  const own = new Set(board.cells.filter((cell) => cell?.seat === seat).map((cell) => cell.piece));
  return pieces[side] ?? (own.size === 1 ? pieces[[...own][0]] : null);
}

function standing(player, open) {
  if (player.kind === "computer") return capital(player.level ?? "computer");
  if (player.device) return player.device === model.me ? "You" : "Seated";
  return open && !mySeat() ? "Sit here" : "Open seat";
}

function openSeatSheet({ seat, name, color, device }) {
  const draft = { name: device === model.me ? name : recall("name"), color };
  openSheet(() => seatSheet(seat, draft));
}

function seatSheet(seat, draft) {
  const player = model.state.players[seat - 1];
  const rival = model.state.players[2 - seat];
  const mine = player.device === model.me;
  const sit = () => {
    const name = draft.name.trim();
    remember("name", name);
    return send({ type: "join", seat, name: name || null, color: draft.color });
  };
  const leave = async () => (await send({ type: "leave" })) && closeSheet();
  const swatches = COLORS.map((color) => ({
    value: color,
    label: capital(color),
    disabled: color === rival.color,
    vars: { ink: `var(--${color})` },
  }));
  const name = h("input", {
    value: draft.name,
    maxlength: MAX_NAME_LENGTH,
    placeholder: player.device ? null : player.name,
    autocomplete: "nickname",
    oninput: (event) => edit(draft, "name", event.target.value),
  });
  const heldByAnother = player.kind === "human" && player.device && !mine;
  return sheet(
    mine ? "Your seat" : `Take seat ${seat}`,
    sit,
    [
      heldByAnother &&
        h(
          "p.quiet",
          {},
          h("bdi", {}, player.name),
          " has this seat. It is free after a minute away.",
        ),
      field("Name", name),
      choice("Colour", swatches, draft.color, (color) => edit(draft, "color", color), "swatches"),
    ],
    [
      mine && h("button", { type: "button", onclick: leave }, "Leave the seat"),
      h("button.primary", {}, mine ? "Save" : "Sit down"),
    ],
  );
}
