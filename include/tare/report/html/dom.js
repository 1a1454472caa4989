/* *\
/ R"tare( */
// Elements and small helpers. Text only ever enters the page as text nodes.

/** @typedef {Node | string | number | false | null | undefined | Content[]} Content */
/** @typedef {Record<string, unknown>} Attributes  `on...` are listeners; false and null are left out. */

/** @param {Content[]} content */
const nodesOf = (content) => content.flat(Infinity).filter(Boolean);

/** Replaces what `parent` holds. @param {Element} parent @param {Content[]} content */
export function fill(parent, ...content) {
  const fragment = new DocumentFragment();
  for (const node of nodesOf(content)) fragment.append(node);
  parent.replaceChildren(fragment);
  return parent;
}

/** @param {Element} node @param {Attributes} attributes @param {Content[]} content */
function made(node, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if ((value ?? false) !== false) node.setAttribute(name, value);
  }
  return content.length ? fill(node, content) : node;
}

export const el = (tag, attributes = {}, ...content) =>
  made(document.createElement(tag), attributes, content);

export const shape = (tag, attributes = {}, ...content) =>
  made(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);

export const note = (...content) => el("p", { class: "note" }, content);

/** What stands in the place of something that has no data. */
export const nothing = (why) => el("p", { class: "nothing" }, why);

/**
 * A labelled list to choose from. Its `name` finds it again after a redraw.
 * @param {{name: string, label: string, options: [string, string][], value: string}} list
 *   Each option is a value and its text.
 * @param {(value: string) => void} changed
 */
export function choice({ name, label, options, value }, changed) {
  const select = el(
    "select",
    { name, onchange: () => changed(select.value) },
    options.map(([each, text]) => el("option", { value: each, selected: each === value }, text)),
  );
  return el("label", {}, el("span", {}, label), select);
}

/** Runs `redraw`, and gives the focus to the new control that has the name of the old one. */
export function keepingFocus(redraw) {
  const name = document.activeElement?.getAttribute("name");
  redraw();
  if (name) document.getElementsByName(name)[0]?.focus({ preventScroll: true });
}

/** @template T, K @param {T[]} items @param {(item: T) => K} keyOf @returns {Map<K, T[]>} */
export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** @template T @param {T[]} items @returns {T[][]} */
export const chunks = (items, size) =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
    items.slice(at * size, (at + 1) * size),
  );

export const distinct = (values) => [...new Set(values)];

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** The least and the most of any number of values. */
export const extent = (values) => [
  values.reduce((least, value) => Math.min(least, value), Infinity),
  values.reduce((most, value) => Math.max(most, value), -Infinity),
];

/** The first item whose `score` is highest. */
export function best(items, score) {
  let found;
  let highest = -Infinity;
  for (const item of items) {
    const own = score(item);
    if (found === undefined || own > highest) [found, highest] = [item, own];
  }
  return found;
}

/* )tare" /**/
