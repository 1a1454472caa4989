/* *\
/ R"tare( */
// A plot's legend, whose entries switch series off and on.

import { distinct, el, shape } from "./dom.js";
import { box, colour, marks } from "./ink.js";
import { view } from "./view.js";

/**
 * @typedef {object} Key  An entry of a legend.
 * @property {string} text
 * @property {() => Element} symbol  Drawn around (7, 7).
 * @property {string} [name]  The series that it switches. Without one, it only explains a mark.
 */

export const swatch = (look) => () => shape("path", { d: box(1, 1, 12, 12), ...look });

/**
 * The key of a series. It bears the flag that all of its cases have, if they have one.
 * @param {{name: string, index: number, flags: string[], empty?: boolean}} series
 * @param {boolean} filled  Whether the series is drawn as areas, and not as marks.
 * @returns {Key}
 */
export function seriesKey({ name, index, flags, empty }, filled) {
  const flag = flags.every((each) => each === flags[0]) ? (flags[0] ?? "") : "";
  return {
    name,
    text: flag || empty ? `${name} (${flag || "no data"})` : name,
    symbol: filled ? swatch({ fill: colour(index) }) : () => marks(index, flag, [[7, 7]]),
  };
}

/** A key for the mark of each flag that occurs. @returns {Key[]} */
export const flagKeys = (flags) =>
  distinct(flags)
    .filter(Boolean)
    .map((flag) => ({ text: flag, symbol: () => marks(0, flag, [[7, 7]], "var(--faint)") }));

/** The names of the series that are switched off in the legend `id`. */
export const switchedOff = (id) => view.members(`${id}.off`);

/**
 * A click switches a series. A double click, or Shift with a click, shows it alone or all again.
 * @param {string} id
 * @param {Key[]} keys
 * @param {() => void} changed
 */
export function legend(id, keys, changed) {
  const names = keys.map((key) => key.name).filter((name) => name !== undefined);
  const buttons = new Map();
  const showState = () => {
    const off = switchedOff(id);
    for (const [button, name] of buttons) button.setAttribute("aria-pressed", !off.has(name));
  };
  let before; // a double click starts as a click, which it takes back
  const press = (name, event) => {
    if (event.detail < 2 || !before) before = switchedOff(id);
    if (event.detail === 2 || event.shiftKey) {
      const others = names.filter((each) => each !== name);
      const alone = !before.has(name) && others.every((each) => before.has(each));
      view.setMembers(`${id}.off`, alone ? [] : others);
    } else {
      view.toggle(`${id}.off`, name);
    }
    showState();
    changed();
  };
  const item = ({ name, text, symbol }) => {
    const content = [shape("svg", { viewBox: "0 0 14 14", "aria-hidden": true }, symbol()), text];
    if (name === undefined) return el("span", {}, content);
    const title = "Click to switch it; double-click to see it alone";
    const button = el("button", { title, onclick: (event) => press(name, event) }, content);
    buttons.set(button, name);
    return button;
  };
  const items = keys.map(item);
  showState();
  return el("div", { class: "legend", role: "group", "aria-label": "Series" }, items);
}

/* )tare" /**/
