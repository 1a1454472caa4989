/* *\
/ R"tare( */
// The distributions of kernel times, overlaid or one to a plot.

import { axisAcross } from "./axes.js";
import { data, figureOf, flagged, flagOf, remarksOf } from "./data.js";
import {
  choice,
  chunks,
  el,
  extent,
  fill,
  groupBy,
  keepingFocus,
  note,
  shape,
  sum,
} from "./dom.js";
import { colour, colourCount, px, stroked } from "./ink.js";
import { seriesKey } from "./legend.js";
import { paged } from "./paging.js";
import { plotCard } from "./plot.js";
import { numberScale } from "./scales.js";
import { seriesName, varyingIn } from "./sweep.js";
import { counted, duration, quantities } from "./units.js";
import { view } from "./view.js";

/**
 * @typedef {import("./data.js").Case} Case
 * @typedef {{each: Case, name: string, index: number}} Distribution
 */

const samplesNote =
  "Each distribution is drawn to the height of its tallest bar, and a line marks its median. " +
  "The outermost 1% at each end count in the last bars.";

/** Each way to overlay: what it is called, and the title of the plot that a case goes in. */
const overlays = {
  policies: ["the policies of a case", (each) => each.point],
  workload: ["the cases of a workload", (each) => each.workload],
  all: ["all that pass the filter", () => "Kernel times"],
  none: ["nothing", (each) => flagged(each.name, each)],
};

/** @param {Distribution[]} shown @returns {import("./plot.js").Drawing} */
function drawDistributions(shown, width) {
  const ends = shown.flatMap(({ each }) => [each.histogram.low, each.histogram.high]);
  const [least, most] = extent(ends);
  const scale = numberScale(ends, { label: "kernel time", unit: "s", log: most > 8 * least });
  const area = { left: 2, right: width - 2, top: 4, bottom: 104, width };
  const x = (time) => px(area.left + scale.share(time) * (area.right - area.left));
  const targets = [];
  const drawOne = ({ each, index }) => {
    const { low, high, counts } = each.histogram;
    const [median] = figureOf(each, data.kernel);
    const edge = (at) => low + ((high - low) * at) / counts.length;
    const rise = (count) => count && 1 + (90 * count) / extent(counts)[1];
    const step = (count, at) => {
      const [from, to, y] = [x(edge(at)), x(edge(at + 1)), px(area.bottom - rise(count))];
      const lines = () => [
        each.name,
        `${count} of ${counted(sum(counts), "sample")}: ${quantities([edge(at), edge(at + 1)], "s", true).join(" to ")}`,
        `median: ${duration(median)}`,
        ...remarksOf(each),
      ];
      if (count)
        targets.push({ x: (from + to) / 2, y, area: [from, y, to, area.bottom], row: each, lines });
      return `V${y}H${to}`;
    };
    const outline = `M${x(low)} ${area.bottom}${counts.map(step).join("")}V${area.bottom}`;
    const look = {
      fill: colour(index),
      "fill-opacity": 0.25,
      "stroke-dasharray": flagOf(each) ? "3 2" : null,
    };
    const line =
      median >= scale.low && median <= scale.high && `M${x(median)} ${area.top}V${area.bottom + 4}`;
    return shape(
      "g",
      { class: "series" },
      stroked(outline, colour(index), look),
      stroked(line, colour(index), { "stroke-width": 2 }),
    );
  };
  const axis = axisAcross(scale, area);
  return { height: axis.height, nodes: [axis.nodes, shown.map(drawOne)], targets };
}

/**
 * @param {{title: string, cases: Case[], group: Case[]}} part  `cases` are the part of `group` to
 *   draw. Names and colours go by the group, so that a filter leaves them as they are.
 */
function samplesCard({ title, cases, group }, overlay) {
  const differences = varyingIn(group);
  const all = cases.map((each, at) => ({
    each,
    index: group.length > colourCount ? at : group.indexOf(each),
    name: differences.length ? seriesName(each, differences) : each.memory,
  }));
  const key = (one) => seriesKey({ ...one, flags: [flagOf(one.each)] }, true);
  const draw = (width, off) => {
    const shown = all.filter(({ name }) => !off.has(name));
    return drawDistributions(shown, width);
  };
  const keys = overlay === "none" ? [] : all.map(key);
  const id = `samples.${overlay}.${group[0].index}`;
  return plotCard({ id, title, keys, draw, savedNote: samplesNote, perPrintedRow: 2 });
}

/** @param {import("./filter.js").Filter} filter */
export function samples(filter) {
  const drawable = ({ histogram }) =>
    Number.isFinite(histogram?.low) && Number.isFinite(histogram.high);
  if (!filter.cases.some(drawable)) return null;
  const sampled = data.cases.filter(drawable);
  const rivals = groupBy(sampled, (each) => each.point).size < sampled.length;
  const body = el("div");
  const redraw = () => {
    const name = "samples.overlay";
    const value = view.among(name, Object.keys(overlays), rivals ? "policies" : "none");
    const options = Object.entries(overlays).map(([key, [text]]) => [key, text]);
    const control = choice({ name, label: "overlay", options, value }, (chosen) => {
      view.set(name, chosen);
      keepingFocus(redraw);
    });
    const passes = (each) => filter.keeps(each.index);
    const parts = [...groupBy(sampled, overlays[value][1])].flatMap(([title, group]) =>
      chunks(group.filter(passes), colourCount).map((cases, at, all) => ({
        title: all.length > 1 ? `${title}, ${at + 1} of ${all.length}` : title,
        cases,
        group,
      })),
    );
    const list = el("div", { class: value === "none" ? "grid halves small" : "grid halves" });
    const paging = { id: "samples", size: 6, noun: "plots", list };
    fill(
      body,
      el("div", { class: "controls" }, control),
      paged(paging, parts, (part) => samplesCard(part, value)),
    );
  };
  redraw();
  return [note(samplesNote), body];
}

/* )tare" /**/
