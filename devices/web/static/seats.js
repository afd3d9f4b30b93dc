// The players: their cards, and the sheet for sitting down.

import { clockOf } from "./clock.js";
import { h } from "./dom.js";
import { send } from "./link.js";
import { badge } from "./marks.js";
import { recall, remember } from "./memory.js";
import { capital, colorOf, model, ordinal } from "./model.js";
import { ownsSeat, rights } from "./rights.js";
import { choice, edit, field, openSheet, sheet } from "./widgets.js";

const SWATCHES = ["red", "blue", "green", "yellow", "magenta", "cyan"];
const MAX_NAME_LENGTH = 24;
// These notices are part of the game. Any other is trouble, and goes in the banner.
const REMARKS = ["declined", "out", "refused"];

/** With `open`, each card is the button for taking that seat, if this browser may. */
export function scoreboard(state, { open }) {
  const cards = state.players.map((player) => card(player, state, open));
  const classes = { alone: cards.length === 1, many: cards.length > 2, thirds: cards.length % 3 === 0 || cards.length > 4 };
  return h("div.scoreboard", { role: "group", "aria-label": "Players", classes }, cards);
}

/** What the board does not show, in the words of the game and the engine. */
export function remarksOn({ result, game_status: status, highlights, hint }) {
  const texts = result ? [result.text] : [status, ...highlights.map(({ text }) => text)];
  return [...new Set([...texts, hint && `Hint: ${hint}`])].filter(Boolean).join(" · ");
}

export function warningOf({ notice }) {
  return notice && ![...REMARKS, "called_off"].includes(notice.kind) && notice.text;
}

/** Whether the status is a notice that the page shows elsewhere. */
export function isStatusElsewhere({ notice, to_move: seat }) {
  return notice?.kind === "game" || Boolean(seat && REMARKS.includes(notice?.kind));
}

export function statusLine(state) {
  const { status, players, to_move: seat } = state;
  if (state.real_time?.countdown && !state.paused) return `Ready? ${state.real_time.countdown}`;
  if (!isStatusElsewhere(state)) return status;
  return seat ? `${players[seat - 1].name} to move` : "A game has a fault";
}

export function matchLine(state) {
  const { title, match, phase, notice } = state;
  const draws = match.draws > 0 && `${match.draws} drawn`;
  const started = phase !== "welcome" && phase !== "setup";
  const length = started ? `game ${match.number} of ${match.games}` : `${match.games} games`;
  const remarks = REMARKS.includes(notice?.kind) ? notice.text : started && remarksOn(state);
  const unranked = started && !match.ranked && (match.tournament ? "tournament" : "unranked");
  const facts = [title, match.games > 1 && length, draws, unranked].filter(Boolean).join(" · ");
  return [remarks && h("b.remarks", {}, remarks), h("span.facts", {}, remarks && " · ", facts)];
}

function card(player, state, open) {
  const { owns, joins } = rights();
  const mine = owns.includes(player.seat);
  const mayJoin = open && joins.includes(player.seat);
  const inviting = mayJoin && !mine && player.kind === "human" && (owns.length === 0 || !player.open);
  const hasPoints = player.points != null;
  const place = state.players.length > 2 && state.result?.places[player.seat - 1];
  const note = [
    place && ordinal(place),
    standing(player, inviting),
    !inviting && state.players.length === 2 && !state.pieces[player.side] && player.side,
    hasPoints && state.match.games > 1 && `won ${player.score}`,
  ];
  const moving = state.to_move === player.seat && !state.real_time;
  return h(
    open ? "button.player" : "div.player",
    {
      classes: { mine, inviting, moving, away: player.away || player.idle || player.out },
      vars: { ink: colorOf(player) },
      disabled: open && !mayJoin,
      onclick: mayJoin ? () => openSeatSheet(player) : null,
    },
    h("span.spoken", {}, `Seat ${player.seat}:`),
    h("span.badge", {}, badge(player, state)),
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
      h("small", {}, hasPoints ? " pts" : state.players.length > 1 ? " won" : " solved"),
    ),
    h("span.spoken", {}, player.color),
  );
}

function standing(player, inviting) {
  if (inviting) return "Sit here";
  if (player.open) return "Open";
  if (player.out) return "Out";
  if (player.away) return "Away";
  if (player.idle) return "Not moving";
  if (player.kind === "computer") {
    const isOwnAi = model.computers.some(({ device, bot }) => !bot && device === player.device);
    return isOwnAi || !player.device ? capital(player.level ?? "computer") : "Bot";
  }
  if (!player.device) return "At the table";
  if (!ownsSeat(player.seat)) return "Seated";
  return rights().owns.length > 1 ? "Here" : "You";
}

/** The seats that this browser holds as a guest, other than this one. */
function otherSeats(seat) {
  return model.state.players.filter((each) => each.seat !== seat && ownsSeat(each.seat) && !model.controller);
}

/** Whether sitting here is carrying on someone's match. */
function isUnderWay(player) {
  return !player.open && ["playing", "game_over"].includes(model.state.phase);
}

function openSeatSheet(player) {
  const { seat, color } = player;
  const shared = otherSeats(seat).length > 0;
  const keepsName = ownsSeat(seat) || isUnderWay(player);
  const draft = { name: keepsName ? player.name : shared ? "" : recall("name"), color, shared };
  openSheet(() => seatSheet(model.state.players[seat - 1] ?? player, draft));
}

function seatSheet(player, draft) {
  const { seat } = player;
  const mine = ownsSeat(seat) && !model.controller;
  const mayJoin = rights().joins.includes(seat);
  const others = otherSeats(seat);
  const sit = async () => {
    const { color, shared } = draft;
    const typed = draft.name.trim();
    // Sent back, "Player 1" would become a name, which is then kept for the match.
    const name = (typed !== player.name || !(mine || isUnderWay(player))) && typed;
    const reply = await send({ type: "join", seat, name: name || null, color, shared });
    if (reply && name && !shared) remember("name", name);
    return reply;
  };
  const share = (shared) => {
    Object.assign(draft, shared ? { name: "", color: player.color } : { name: "", color: others[0].color });
    edit(draft, "shared", shared);
  };
  const uses = [
    { value: true, label: "Someone else here" },
    { value: false, label: "Me: change seats" },
  ];
  const swatches = SWATCHES.map((color) => {
    const holder = model.state.players.find((each) => each.color === color && each.seat !== seat);
    const label = holder && !holder.open ? `${capital(color)} · ${holder.name}` : capital(color);
    return { value: color, label, vars: { ink: `var(--${color})` } };
  });
  const name = h("input", {
    value: draft.name,
    maxlength: MAX_NAME_LENGTH,
    placeholder: mine ? player.name : draft.shared || others.length === 0 ? `Player ${seat}` : others[0].name,
    autocomplete: "nickname",
    oninput: (event) => edit(draft, "name", event.target.value),
  });
  return sheet(
    mine ? "Your seat" : `Take seat ${seat}`,
    sit,
    [
      !mine && !player.open && h("p.quiet", { role: "status" }, h("bdi", {}, player.name), whoseSeat(player, mayJoin)),
      !mine && others.length === 1 && choice("This seat is for", uses, draft.shared, share),
      field("Name", name),
      choice("Colour", swatches, draft.color, (color) => edit(draft, "color", color), "swatches"),
    ],
    [h("button.primary", { disabled: !mayJoin }, mine ? "Save" : "Sit down")],
  );
}

function whoseSeat(player, mayJoin) {
  if (!mayJoin) return " has this seat.";
  if (isUnderWay(player)) return " can carry on from this phone.";
  return player.kind === "computer" ? " gives you this seat." : " had this seat. You start afresh.";
}
