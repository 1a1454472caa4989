/* *\
/ R"tare( */
// The card that every plot stands in. A plot is drawn for the width that it has, and not scaled, so
// that its text has one size on any screen.

import { el, fill, note, nothing, shape } from "./dom.js";
import { plotFont } from "./ink.js";
import { legend, switchedOff } from "./legend.js";
import { save } from "./save.js";
import { attachTooltip } from "./tooltip.js";
import { view } from "./view.js";

/**
 * @typedef {object} Drawing
 * @property {number} height
 * @property {import("./dom.js").Content} nodes
 * @property {import("./tooltip.js").Target[]} targets
 *
 * @typedef {object} Plot
 * @property {string} id  Of its legend, in the view.
 * @property {string} title
 * @property {import("./legend.js").Key[]} keys
 * @property {(width: number, off: Set<string>) => Drawing} draw  Without the series in `off`.
 * @property {string[]} [notes]
 * @property {boolean} [sharesLegend]  Its section shows the legend, once for all of its plots.
 * @property {string} [savedNote]  What its section says once for all, and a saved plot must say too.
 * @property {number} [perPrintedRow]  How many such plots stand side by side on paper.
 */

/** The pixels of a card's inside on A4 or Letter paper. */
export const printedWidth = 690;
const printedScale = 0.85; // of a plot, whose text is then as large as a table's

/** @type {WeakMap<Element, (width: number) => void>} */
const resizers = new WeakMap();
const widths = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (!target.isConnected) {
      widths.unobserve(target);
    } else if (contentRect.width > 0 && !view.printing) {
      resizers.get(target)(Math.max(200, Math.floor(contentRect.width)));
    }
  }
});

/** The width that the plots of each id last had, so that a redrawn page does not jump. */
const lastWidths = new Map();

/** @param {Plot} plot */
export function plotCard(plot) {
  const { id, title, keys, notes = [], sharesLegend, perPrintedRow = 1 } = plot;
  const holder = el("div", { class: "plot" });
  let width = view.printing
    ? printedWidth / perPrintedRow / printedScale
    : (lastWidths.get(id) ?? 560);
  const redraw = () => {
    const off = switchedOff(id);
    const series = keys.filter((key) => key.name !== undefined);
    if (series.length && series.every((key) => off.has(key.name))) {
      fill(holder, nothing("Every series is switched off. The legend switches them on again."));
      return;
    }
    const { height, nodes, targets } = plot.draw(width, off);
    const about = { role: "img", "aria-label": `${title}. The arrow keys read its values.` };
    const svg = shape("svg", { viewBox: `0 0 ${width} ${height}`, ...plotFont, ...about }, nodes);
    attachTooltip(svg, targets);
    fill(holder, svg);
  };
  redraw();

  // The gauge is as wide as the plot and has no height, so that drawing never resizes it.
  const gauge = el("div");
  resizers.set(gauge, (found) => {
    lastWidths.set(id, found);
    if (found === width) return;
    width = found;
    redraw();
  });
  widths.observe(gauge);

  const saver = (format) => {
    const text = format.toUpperCase();
    const label = `Save as ${text}: ${title}`;
    return el("button", { "aria-label": label, onclick: () => save(plot, format) }, text);
  };
  return el(
    "figure",
    { class: "card" },
    el(
      "figcaption",
      {},
      el("h3", {}, title),
      el("div", { class: "save" }, ["svg", "png"].map(saver)),
    ),
    !sharesLegend && keys.length > 0 && legend(id, keys, redraw),
    gauge,
    holder,
    notes.map((text) => note(text)),
  );
}

/* )tare" /**/
