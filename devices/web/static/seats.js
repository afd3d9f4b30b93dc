// The two players: their cards, and the sheet for sitting down.

import { clockOf } from "./clock.js";
import { h } from "./dom.js";
import { send } from "./link.js";
import { mark } from "./marks.js";
import { recall, remember } from "./memory.js";
import { capital, colorOf, model, mySeat } from "./model.js";
import { playsSeat, rights } from "./rights.js";
import { choice, closeSheet, edit, field, openSheet, sheet } from "./widgets.js";

const COLORS = ["red", "green", "blue", "yellow", "magenta", "cyan"];
const MAX_NAME_LENGTH = 24;

/** With `open`, each card is the button for taking that seat, if this browser may. */
export function scoreboard(state, { open }) {
  const cards = state.players.map((player) => card(player, state, open));
  return h("div.scoreboard", { role: "group", "aria-label": "Players" }, cards);
}

/** What the board does not show, in the words of the game and the engine. */
export function remarksOn({ result, game_status: status, highlights, hint }) {
  const texts = result ? [result.text] : [status, ...highlights.map(({ text }) => text)];
  return [...new Set([...texts, hint && `Hint: ${hint}`])].filter(Boolean).join(" · ");
}

/** A game's fault is long, and the banner shows it already. */
export function statusLine({ status, notice, players, to_move: seat }) {
  if (notice?.kind !== "game") return status;
  return seat ? `${players[seat - 1].name} to move` : "A game has a fault";
}

export function matchLine(state) {
  const { title, match, phase } = state;
  const draws = match.draws > 0 && `${match.draws} drawn`;
  const started = phase !== "welcome" && phase !== "setup";
  const length = started ? `game ${match.number} of ${match.games}` : `${match.games} games`;
  const remarks = started && remarksOn(state);
  const facts = [title, match.games > 1 && length, draws].filter(Boolean).join(" · ");
  return [remarks && h("b.remarks", {}, remarks), remarks && " · ", facts];
}

function card(player, state, open) {
  const piece = emblem(player, state);
  const mine = player.device === model.me;
  const mayJoin = open && rights().joins.includes(player.seat);
  const isSeated = mySeat() || state.players.some(isSharedFromHere);
  const inviting = mayJoin && player.kind === "human" && !player.device && !isSeated;
  const hasPoints = player.points != null;
  const note = [
    standing(player, inviting),
    !inviting && !state.pieces[player.side] && player.side,
    hasPoints && state.match.games > 1 && `won ${player.score}`,
  ];
  const moving = state.to_move === player.seat;
  return h(
    open ? "button.player" : "div.player",
    {
      classes: { mine, inviting, moving, away: player.away || player.idle },
      vars: { ink: colorOf(player) },
      disabled: open && !mayJoin,
      onclick: mayJoin ? () => openSeatSheet(player) : null,
    },
    h("span.spoken", {}, `Seat ${player.seat}:`),
    h("span.badge", {}, piece ? mark(piece, player, isHollow(player, state)) : h("span.lamp")),
    h(
      "span.who",
      {},
      h("bdi.name", {}, player.name),
      h("span.note", {}, note.filter(Boolean).join(" · ")),
      clockOf(player),
    ),
    h(
      "span.score",
      {},
      player.points ?? player.score,
      h("small", {}, hasPoints ? " pts" : " won"),
    ),
    h("span.spoken", {}, player.color),
  );
}

/** A shared seat has no holder, so only the name that this browser gave last says who is in it. */
function isSharedFromHere({ device, away, name }) {
  return !device && !away && name === recall("name");
}

function isHollow(player, state) {
  const [first, second] = state.players.map((each) => emblem(each, state));
  const hasCounts = state.board.cells.some((cell) => cell?.count != null);
  return player.seat === 2 && !second.rgb && !hasCounts && first?.symbol === second.symbol;
}

/** The piece that stands for a player: the game's choice, its side's namesake, or its only kind. */
function emblem({ seat, side, piece }, { board, pieces }) {
  const own = new Set(board.cells.filter((cell) => cell?.seat === seat).map((cell) => cell.piece));
  return pieces[piece] ?? pieces[side] ?? (own.size === 1 ? pieces[[...own][0]] : null);
}

function standing(player, inviting) {
  if (player.away) return "Away";
  if (player.idle) return "Not moving";
  if (player.kind === "computer") {
    const isOwnAi = model.computers.some(({ device, bot }) => !bot && device === player.device);
    return isOwnAi || !player.device ? capital(player.level ?? "computer") : "Bot";
  }
  if (player.device) return player.device === model.me ? "You" : "Seated";
  if (inviting) return "Sit here";
  return playsSeat(player.seat) || rights().joins.includes(player.seat) ? "Open" : "Playing";
}

function openSeatSheet({ seat, name, color, device }) {
  const rival = model.state.players[2 - seat];
  const isSecond = isSharedFromHere(rival);
  const draft = { name: device === model.me ? name : recall("name"), color, shared: isSecond };
  if (isSecond) draft.name = "";
  else if (rival.device === model.me) draft.color = rival.color;
  openSheet(() => seatSheet(seat, draft));
}

function seatSheet(seat, draft) {
  const player = model.state.players[seat - 1];
  const rival = model.state.players[2 - seat];
  const mine = player.device === model.me;
  const holdsOther = rival.device === model.me;
  // Someone who changes seats takes their colour along.
  const neighbour = holdsOther && !draft.shared ? player : rival;
  const sit = async () => {
    const { color, shared } = draft;
    const name = draft.name.trim();
    if (shared && holdsOther) {
      if (!(await send({ type: "join", seat: rival.seat, name: rival.name, shared }))) return false;
    } else if (!shared || recall("name") !== rival.name) remember("name", name);
    return send({ type: "join", seat, name: name || null, color, shared });
  };
  const share = (shared) => {
    if (holdsOther) Object.assign(draft, shared ? { name: "", color: player.color } : { name: rival.name, color: rival.color });
    edit(draft, "shared", shared);
  };
  const uses = [
    { value: false, label: "Mine alone" },
    { value: true, label: "Shared by two" },
  ];
  const canShare = rival.kind === "human" && (!rival.device || holdsOther);
  const leave = async () => (await send({ type: "leave" })) && closeSheet();
  const swatches = COLORS.map((color) => ({
    value: color,
    label: capital(color),
    disabled: color === neighbour.color,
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
          " is away. If you take this seat, the score starts again.",
        ),
      canShare && choice("This phone is", uses, draft.shared, share),
      field("Name", name),
      choice("Colour", swatches, draft.color, (color) => edit(draft, "color", color), "swatches"),
    ],
    [
      mine && h("button", { type: "button", onclick: leave }, "Leave the seat"),
      h("button.primary", {}, mine ? "Save" : "Sit down"),
    ],
  );
}
