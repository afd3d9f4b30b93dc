// The line to the web device. It mends itself, and never keeps a tap for later.

import { browserKey, recall, remember } from "./memory.js";
import { isLive, model, update } from "./model.js";

const TICK_MS = 250;
const SILENT_TICKS = 8;
const SLOW_KNOCK_TICKS = 8;
// Short, so that knocks lost in an outage never fill the browser's six connections to a host.
const KNOCK_MS = 1500;
const REFUSAL_MS = 5000;
const TOO_LATE = "that came too late, so it was not played";
const LOST = { ok: false, message: "not connected, so that was not sent" };
const UNANSWERED = { ok: false, message: "the connection was lost" };

const waiting = new Map();
let socket = null;
let socketOptions = {};
let lastBeat = 0;
let heardAt = 0;
let ticks = 0;
let requests = 0;
let refusalTimer;

export function connect(options) {
  socketOptions = options;
  takeTokenFromAddress();
  addEventListener("hashchange", () => takeTokenFromAddress() && reconnect());
  addEventListener("storage", (event) => /\.(key|token)$/.test(event.key) && reconnect());
  addEventListener("offline", hangUp);
  addEventListener("online", knock);
  addEventListener("pagehide", hangUp);
  addEventListener("pageshow", knock);
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && Date.now() - heardAt > 3 * TICK_MS) reconnect();
  });
  setInterval(tick, TICK_MS);
  knock();
}

export function useToken(token) {
  remember("token", token);
  reconnect();
}

/** Resolves to the answer, which is a refusal if the line is down. */
export function request(body) {
  if (!isLive()) return Promise.resolve(LOST);
  const id = ++requests;
  socket.send(JSON.stringify({ id, at: lastBeat, ...body }));
  return new Promise((resolve) => waiting.set(id, resolve));
}

/** Send an input, and show the reason if it is refused. Resolves to whether it was accepted. */
export async function send(input) {
  if (model.refusal) update({ refusal: null });
  const reply = await request({ input });
  if (!reply.ok) {
    clearTimeout(refusalTimer);
    refusalTimer = setTimeout(() => update({ refusal: null }), REFUSAL_MS);
    update({ refusal: reply.error === "stale_turn" ? TOO_LATE : reply.message });
  }
  return reply.ok;
}

/** Send an input that counts only for the position on show. */
export function sendForTurn(input) {
  return send({ ...input, turn: model.state?.turn });
}

function takeTokenFromAddress() {
  const token = location.hash.slice(1);
  if (!/^[\w-]{22}$/.test(token)) return false;
  if (remember("token", token)) history.replaceState(null, "", location.pathname + location.search);
  return true;
}

// Silence is counted in ticks, so that a stall of this page is not taken for one of the network.
function tick() {
  ticks += 1;
  const urgent = model.connection === "lost" && !document.hidden;
  if (socket && ticks > SILENT_TICKS) hangUp();
  else if (urgent || ticks % SLOW_KNOCK_TICKS === 0) knock();
}

function reconnect() {
  hangUp();
  knock();
}

// Browsers slow down a page whose sockets keep failing, and hide why one did. So ask first.
async function knock() {
  if (socket) return;
  const token = recall("token");
  let outcome = { connection: "lost" };
  try {
    const response = await fetch("/api/tables", {
      headers: { Authorization: `Bearer ${token}` },
      signal: AbortSignal.timeout(KNOCK_MS),
    });
    if (response.ok) outcome = { connection: "choosing", tables: await response.json() };
    else outcome.connection = { 401: "locked", 503: "full" }[response.status] ?? "lost";
  } catch {
    // Unreachable for now: a later tick knocks again.
  }
  if (socket || token !== recall("token")) return;
  const table = outcome.tables && chosenTable(outcome.tables);
  if (table) open(table, outcome.tables);
  else update(outcome);
}

function chosenTable(tables) {
  const wanted = new URLSearchParams(location.search).get("table");
  return (tables.length === 1 ? tables[0] : tables.find(({ id }) => id === wanted))?.id;
}

function open(table, tables) {
  const query = new URLSearchParams({ table, ...socketOptions });
  const offers = ["glowboard", `key.${browserKey()}`, `token.${recall("token")}`];
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/socket?${query}`, offers);
  socket.onmessage = (event) => hear(JSON.parse(event.data));
  socket.onclose = hangUp;
  ticks = 0;
  Object.assign(model, { table, tables, mirrors: new Map() });
}

function hangUp() {
  if (!socket) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
  for (const resolve of waiting.values()) resolve(UNANSWERED);
  waiting.clear();
  update({ connection: "lost" });
}

function hear({ type, body }) {
  ticks = 0;
  heardAt = Date.now();
  if (type === "beat") lastBeat = body;
  else if (type === "view") update({ ...body, connection: "open" });
  else if (type === "mirror") update({ mirrors: model.mirrors.set(...body) });
  else if (type === "answer") {
    waiting.get(body.id)?.(body.answer);
    waiting.delete(body.id);
  } else update({ [type]: body });
}
