// Links between the pages of one table.

/**
 * @param {string} path
 * @param {Record<string, string | number>} [fields]
 */
export function addressOf(path, fields = {}) {
  const table = addressField("table");
  const entries = Object.entries({ ...(table && { table }), ...fields });
  const query = String(new URLSearchParams(entries.map(([name, value]) => [name, `${value}`])));
  return query ? `${path}?${query}` : path;
}

/** @param {string} name */
export function addressField(name) {
  return new URLSearchParams(location.search).get(name);
}

/**
 * Put a value in the page's address, so that a reload finds it.
 * @param {string} name
 * @param {string | number} value
 */
export function keepInAddress(name, value) {
  const address = new URL(location.href);
  address.searchParams.set(name, `${value}`);
  history.replaceState(history.state, "", address);
}
