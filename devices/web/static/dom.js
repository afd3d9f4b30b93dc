// Pages are functions from the model to a tree of `h` nodes, which `patch` lays over the document.
// Elements are reused, so focus survives an update; and a string only ever becomes a text node.

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = ["value", "checked"];
const drawn = new WeakMap();

/**
 * `h("button.key.big", {onclick}, "OK")`. Besides attributes and handlers there are `classes`
 * (name: whether), `vars` (CSS variables), `key` (a new one makes a new element) and `after`
 * (called with the element, and whether it is new). A node that was drawn last time is skipped.
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const { classes: switches = {}, key, vars = {}, after, ...attributes } = props;
  classes.push(...Object.keys(switches).filter((name) => switches[name]));
  attributes.class = classes.join(" ") || null;
  return { tag, key, vars, after, attributes, children: children.flat() };
}

/** Null and false hold their place, so that what follows them stays the same element. */
export function patch(parent, nodes) {
  nodes.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (node?.tag) patchElement(parent, old, node);
    else patchText(parent, old, node === false ? "" : String(node ?? ""));
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild.remove();
}

function patchText(parent, old, text) {
  if (old?.nodeType !== Node.TEXT_NODE) place(parent, old, document.createTextNode(text));
  else if (old.data !== text) old.data = text;
}

function patchElement(parent, element, node) {
  let before = drawn.get(element);
  if (before === node) return;
  const isNew = before?.tag !== node.tag || before.key !== node.key;
  if (isNew) {
    const namespace = node.tag === "svg" ? SVG : parent.namespaceURI;
    element = place(parent, element, document.createElementNS(namespace, node.tag));
    before = { attributes: {}, vars: {} };
  }
  drawn.set(element, node);
  patch(element, node.children);
  for (const name of changed(before.attributes, node.attributes)) {
    setAttribute(element, name, node.attributes[name]);
  }
  for (const name of changed(before.vars, node.vars)) {
    element.style.setProperty(`--${name}`, node.vars[name] ?? "");
  }
  node.after?.(element, isNew);
}

function setAttribute(element, name, value) {
  if (name.startsWith("on")) element[name] = value;
  else if (LIVE_PROPERTIES.includes(name)) element[name] = value ?? "";
  else if (value == null || (value === false && !name.startsWith("aria-"))) {
    element.removeAttribute(name);
  } else element.setAttribute(name, value);
}

function changed(before, now) {
  return Object.keys({ ...before, ...now }).filter((name) => before[name] !== now[name]);
}

function place(parent, old, fresh) {
  if (old) old.replaceWith(fresh);
  else parent.append(fresh);
  return fresh;
}
