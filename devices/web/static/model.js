// All that the page knows. Anything that changes it goes through `update`.

export const model = {
  connection: "connecting", // or open, lost, locked (no token), full, choosing (no table yet)
  tables: [],
  several: false,
  table: null,
  me: null,
  controller: null,
  state: null,
  heardAt: null,
  trouble: null,
  games: [],
  computers: [],
  mirrors: new Map(),
  poster: null,
  tournament: null,
  expired: false,
  refusal: null,
  sheet: null,
};

const watchers = [];

export function watch(watcher) {
  watchers.push(watcher);
}

export function update(changes = {}) {
  Object.assign(model, changes);
  for (const watcher of watchers) watcher();
}

export function isLive() {
  return model.connection === "open" && !model.trouble;
}

export function listOf(names) {
  return new Intl.ListFormat("en-GB").format(names);
}

export function ordinal(place) {
  return place + (["st", "nd", "rd"][place - 1] ?? "th");
}

export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function colorOf(player) {
  return player ? `var(--${player.color})` : "var(--quiet)";
}
