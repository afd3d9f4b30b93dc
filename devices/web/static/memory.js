// What a browser keeps between visits, shared by its tabs.

const unsaved = new Map();

export function recall(name) {
  return unsaved.get(name) ?? attempt(() => localStorage.getItem(`glowboard.${name}`)) ?? "";
}

/** Returns whether it will outlast the page. */
export function remember(name, value) {
  const saved = attempt(() => (localStorage.setItem(`glowboard.${name}`, value), true));
  if (!saved) unsaved.set(name, value);
  return saved;
}

/** The secret that makes this browser its guest. `randomUUID` is withheld over plain HTTP. */
export function browserKey() {
  if (!/^[0-9a-f]{32}$/.test(recall("key"))) {
    const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
    remember("key", bytes.map((byte) => byte.toString(16).padStart(2, "0")).join(""));
  }
  return recall("key");
}

/** Storage throws where it is blocked or full. */
export function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
