/* *\
/ R"tare( */
// Long lists are drawn a page at a time, so that no run is too large to open.

import { el, fill, note } from "./dom.js";
import { view } from "./view.js";

const printedPages = 25;

/** How many items of the list `id` to draw, when a page holds `size`. */
export function shownOf(id, size) {
  const chosen = Math.max(size, Math.floor(Number(view.get(`${id}.shown`))) || 0);
  return view.printing ? Math.max(chosen, size * printedPages) : chosen;
}

/**
 * What follows a list that is cut short: a button for more of it, or on paper what is left out.
 * @param {{id: string, size: number, total: number, noun: string}} list
 * @param {() => void} redraw
 */
export function more({ id, size, total, noun }, redraw) {
  const shown = shownOf(id, size);
  if (shown >= total) return null;
  const part = `${shown.toLocaleString("en")} of ${total.toLocaleString("en")} ${noun}`;
  if (view.printing) return note(`${part} are printed. Filter the page to print the others.`);
  const onclick = () => {
    view.set(`${id}.shown`, 2 * shown + size);
    redraw();
  };
  return el("button", { class: "more", name: `${id}.more`, onclick }, `Show more (${part})`);
}

/**
 * Draws the first of `items` into `list`.
 * @template T
 * @param {{id: string, size: number, noun: string, list: Element, around?: Element}} where
 *   `around` holds the list, and the button goes after it.
 * @param {T[]} items
 * @param {(item: T, index: number) => Element} draw
 */
export function paged({ list, around = list, ...paging }, items, draw) {
  const foot = el("div", { class: "foot" });
  const extend = () => {
    const from = list.children.length;
    const added = items.slice(from, shownOf(paging.id, paging.size));
    for (const [at, item] of added.entries()) list.append(draw(item, from + at));
    fill(foot, more({ ...paging, total: items.length }, extendAndEnter));
  };
  // The keyboard goes on from the first new item.
  const extendAndEnter = () => {
    const from = list.children.length;
    extend();
    list.children[from].tabIndex = -1;
    list.children[from].focus({ preventScroll: true });
  };
  extend();
  return [around, foot];
}

/* )tare" /**/
