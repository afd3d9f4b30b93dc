// Picks the page by its address, and draws the frame that every page shares.

import { h, patch } from "./dom.js";
import { entrance, joinScreen, tableList } from "./entrance.js";
import { boardPage } from "./hardware.js";
import { insightPage } from "./insight.js";
import { connect } from "./link.js";
import { isLive, model, watch } from "./model.js";
import { ignoreDoubleTaps, listenToKeys } from "./pad.js";
import { playPage } from "./play.js";
import { sentence } from "./widgets.js";

const PAGES = [playPage, boardPage, insightPage];
const TROUBLES = {
  lost: "Connection lost. Trying again…",
  full: "The table has too many pages open. Waiting for a place…",
  broker: "The table’s broker is not answering. Trying again…",
  engine: "The game engine is not running. Waiting for it…",
};

const page = PAGES.find(({ path }) => path === location.pathname);
const root = document.getElementById("app");

function draw() {
  const outside = { locked: joinScreen, choosing: tableList }[model.connection];
  const state = !outside && model.state;
  const trouble = !outside && (TROUBLES[model.connection] ?? TROUBLES[model.trouble]);
  const warning = trouble || state?.notice?.text;
  root.className = state && !isLive() ? "stale" : "";
  patch(root, [
    bar(),
    h("p.banner", { role: "alert" }, warning && sentence(warning)),
    outside ? outside() : state ? page.draw(state) : entrance("Connecting…"),
    h("p.toast", { role: "alert" }, !model.sheet && model.refusal && sentence(model.refusal)),
    h("p.spoken", { role: "status" }, state && commentary(state)),
    h("p.spoken", { role: "status" }, state && focusInWords(state)),
    state && model.sheet?.(),
  ]);
}

function bar() {
  const link = ({ title, path }) =>
    h("a", { href: path + location.search, "aria-current": path === page.path && "page" }, title);
  const several = model.tables.length > 1 && model.table;
  return h(
    "header.bar",
    {},
    h(
      "a.brand",
      {
        href: page.path,
        "aria-label": several ? `Table ${model.table}: choose another` : "Glowboard",
      },
      h("img", { src: "/static/icon.svg", alt: "", width: 28, height: 28 }),
      h("span", {}, several || "Glowboard"),
    ),
    h("nav", {}, PAGES.map(link)),
  );
}

function commentary({ last_move: last, hint, status }) {
  return [last && `Last move ${last}`, status, hint && `Hint: ${hint}`].filter(Boolean).join(". ");
}

function focusInWords({ menu, cursor }) {
  if (!menu) return cursor && `Cursor on ${cursor}`;
  return `${menu.title}: ${menu.items[menu.index]} ${menu.details[menu.index] ?? ""}`;
}

document.title = `${page.title} · Glowboard`;
ignoreDoubleTaps();
if (page.onPress) listenToKeys((button) => model.state && page.onPress(button));
if (page.onUpdate) watch(page.onUpdate);
watch(draw);
draw();
connect(page.socket ?? {});
