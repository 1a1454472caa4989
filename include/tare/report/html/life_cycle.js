/* *\
/ R"tare( */
// A stacked bar of phases for each memory policy. A set-up stands apart, after the bar.

import { data, flagged, flagOf, remarksOf } from "./data.js";
import { distinct, el, extent, fill, groupBy, note, shape, sum } from "./dom.js";
import { barLook, box, caption, colour, inked, marks, shortened, textWidth } from "./ink.js";
import { legend, swatch } from "./legend.js";
import { paged } from "./paging.js";
import { plotCard } from "./plot.js";
import { duration, percent } from "./units.js";

/** @typedef {import("./data.js").Case} Case */

const setupName = "set-up, paid once";
const setupLook = {
  class: "setup",
  fill: "none",
  stroke: "var(--faint)",
  "stroke-dasharray": "3 2",
};
const barHeight = 17;
const setupGap = 5;

/** With one policy, every ratio is 1.00x and says nothing. */
const comparesPolicies = data.cases.some(
  (each) => each.cycle_base && each.cycle_base !== each.memory,
);
const ratioOf = (each) => (comparesPolicies && each.cycle_ratio) || "";

/** The parts of a case's bar that are switched on. @param {Case} each */
function partsOf(each, off) {
  if (!each.phases) return [];
  const look = (at) => barLook(at, flagOf(each));
  const parts = each.phases.map((time, at) => ({ name: data.phases[at], time, look: look(at) }));
  parts.push({ name: setupName, time: each.setup, look: setupLook });
  return parts.filter(({ name, time }) => time > 0 && !off.has(name));
}

/** @param {Case} each */
function partLines(each, { name, time }) {
  const share = name !== setupName && each.total > 0 ? `, ${percent(time / each.total)}` : "";
  const ratio = ratioOf(each) ? `, ${ratioOf(each)} that of ${each.cycle_base}` : "";
  return [
    each.name,
    `${name}: ${duration(time)}${share}`,
    `life cycle: ${duration(each.total)}${ratio}`,
    each.setup > 0 && `one use, with the set-up: ${duration(each.total + each.setup)}`,
    ...remarksOf(each),
  ];
}

/**
 * On a narrow screen a bar's name and figures stand above it, and otherwise beside it.
 * @param {Case[]} cases
 * @returns {import("./plot.js").Drawing}
 */
function drawCycles(cases, width, off) {
  const narrow = width < 400;
  const room = (texts) => extent(texts.map((text) => textWidth(text)))[1] + 10;
  const names = cases.map((each) => (each.phases ? flagged(each.memory, each) : each.memory));
  const totals = cases.map((each) => duration(each.total));
  const totalEnd = width - room(cases.map(ratioOf));
  const figuresStart = totalEnd - room(totals);
  const nameRoom = narrow ? figuresStart : Math.min(room(names), width * 0.36);
  const [left, right] = narrow ? [1, width - 1] : [nameRoom, figuresStart];
  const parts = cases.map((each) => partsOf(each, off));
  const [, longest] = extent(parts.map((own) => sum(own.map((part) => part.time))));
  const pitch = narrow ? 43 : 23;

  const targets = [];
  const drawRow = (each, row) => {
    const [baseline, top] = [row * pitch + 14, row * pitch + (narrow ? 19 : 1)];
    const y = top + barHeight / 2;
    const target = (from, to, lines) =>
      targets.push({ x: (from + to) / 2, y, area: [from, top, to, top + barHeight], row, lines });
    const name = caption(0, baseline, "start", shortened(names[row], nameRoom - 9), inked);
    if (!each.phases) {
      target(left, left + 14, () => [each.name, ...remarksOf(each)]);
      const why = shortened(remarksOf(each).join(": "), width - left - 20);
      return [
        name,
        marks(0, flagOf(each), [[left + 6, y]], "var(--ink)"),
        caption(left + 18, y + 4, "start", why),
      ];
    }
    let x = left;
    const drawPart = (part) => {
      const length = ((right - left - setupGap) * part.time) / longest;
      const from = part.name === setupName ? x + setupGap : x;
      x = from + length;
      target(from, x, () => partLines(each, part));
      const text = `+ ${duration(part.time)}`;
      return [
        shape("path", { d: box(from, top, length, barHeight), ...part.look }),
        part.name === setupName &&
          textWidth(text) + 8 < length &&
          caption(from + length / 2, y + 4, "middle", text),
      ];
    };
    return [
      name,
      parts[row].map(drawPart),
      caption(totalEnd, baseline, "end", totals[row], { ...inked, class: "total" }),
      ratioOf(each) && caption(width, baseline, "end", ratioOf(each), { class: "ratio" }),
    ];
  };
  return { nodes: cases.map(drawRow), height: cases.length * pitch, targets };
}

/** @param {import("./filter.js").Filter} filter */
export function lifeCycles(filter) {
  const cycled = new Set(data.cases.filter((each) => each.phases).map((each) => each.point));
  const cases = filter.cases.filter(
    (each) => each.phases || (each.status !== "ok" && cycled.has(each.point)),
  );
  if (!cases.length) return null;
  const id = "cycles";
  const key = (name, look) => ({ name, text: name, symbol: swatch(look) });
  const keys = data.phases.map((name, at) => key(name, { fill: colour(at) }));
  if (cases.some((each) => each.setup > 0)) keys.push(key(setupName, setupLook));
  const bases = distinct(cases.filter(ratioOf).map((each) => each.cycle_base));
  const ratios = bases.length ? `; a ratio is to ${bases.join(" or ")}` : "";
  const about = `A time is of all phases, without any set-up${ratios}.`;

  const points = [...groupBy(cases, (each) => each.point)];
  const card = ([title, own]) => {
    const draw = (width, off) => drawCycles(own, width, off);
    return plotCard({
      id,
      title,
      keys,
      draw,
      sharesLegend: true,
      savedNote: about,
      perPrintedRow: 2,
    });
  };
  const body = el("div");
  const redraw = () => {
    const list = el("div", { class: "grid halves" });
    fill(body, paged({ id, size: 8, noun: "plots", list }, points, card));
  };
  redraw();
  return [note(about), legend(id, keys, redraw), body];
}

/* )tare" /**/
