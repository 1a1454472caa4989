/* *\
/ R"tare( */
// Charts of lines, points and grouped bars. A series is a few paths, however many points it has.

import { axesOf } from "./axes.js";
import { caseOf, flagOf, remarksOf } from "./data.js";
import { clamp, extent, groupBy, shape, sum } from "./dom.js";
import {
  barLook,
  box,
  caption,
  colour,
  dashed,
  haloed,
  marks,
  px,
  stroked,
  textWidth,
  through,
} from "./ink.js";
import { flagKeys, seriesKey } from "./legend.js";
import { plotCard } from "./plot.js";
import { nameScale, numberScale } from "./scales.js";
import { estimate, quantity } from "./units.js";

/**
 * @typedef {import("./data.js").Chart} Chart
 * @typedef {import("./data.js").Point} Point
 * @typedef {ReturnType<typeof axesOf>} Axes
 *
 * @typedef {object} Series
 * @property {string} name
 * @property {number} index  Which gives its colour and mark, whatever is filtered out.
 * @property {Point[]} points  Those that pass the filter.
 * @property {Point[]} gaps  All of them: no filter may join a line across one.
 * @property {string[]} flags  Of its points.
 */

const thinnestBar = 2.5; // pixels of the plot's width; bars with less are drawn as points

export const isGap = (point) => !Number.isFinite(point.y);
export const flagAt = (point) => flagOf(caseOf(point));

/** The series that keep a point under `filter`. @param {Chart} chart @returns {Series[]} */
export const keptSeries = (chart, filter) =>
  chart.series
    .map(({ name, points: all }, index) => {
      const placeable = all.filter(({ x }) => typeof x === "string" || Number.isFinite(x));
      const points = placeable.filter((point) => filter.keepsPoint(chart, name, point));
      return { name, index, points, gaps: placeable.filter(isGap), flags: points.map(flagAt) };
    })
    .filter((series) => series.points.length);

/** @param {Chart} chart @param {Point} point */
function pointLines({ x, y }, seriesName, point) {
  const each = caseOf(point);
  const named = (label, text) => (label ? `${label}: ${text}` : text);
  return [
    each?.name ?? seriesName,
    named(x.label, quantity(point.x, x.unit)),
    named(y.label, isGap(point) ? "not measured" : estimate(point, y.unit)),
    ...remarksOf(each),
  ];
}

/** A name, centred on `x` as far as the plot allows. @param {Axes} axes */
function centredName(axes, x, y, name) {
  const half = textWidth(name) / 2;
  return caption(clamp(x, axes.left + half, axes.right - half), y, "middle", name, haloed);
}

/** @param {Axes} axes */
function drawBand(axes, { name, low, high }) {
  const [from, to] = [low, high].map((value) => clamp(axes.x(value), axes.left, axes.right));
  if (!(to > axes.left && from < axes.right)) return null;
  const d = box(from - 1, axes.top, to - from + 2, axes.bottom - axes.top);
  return [
    shape("path", { class: "band", d, fill: "var(--ink)", "fill-opacity": 0.09 }),
    centredName(axes, (from + to) / 2, axes.top - 4, name),
  ];
}

/** A guide's line and its name, which goes over the series. @param {Axes} axes */
function drawGuide(axes, xs, { name, y, from, to, slope }) {
  const end = (value, edge) =>
    clamp(Number.isFinite(axes.x(value ?? NaN)) ? axes.x(value) : edge, axes.left, axes.right);
  const [start, stop] = [slope ? axes.x(y / slope) : end(from, axes.left), end(to, axes.right)];
  if (!(start < stop)) return [];
  const rise = slope ? [[axes.left, axes.y(slope * xs.low)]] : [];
  return [
    dashed(through([...rise, [start, axes.y(y)], [stop, axes.y(y)]])),
    centredName(axes, from || to ? (start + stop) / 2 : Infinity, axes.y(y) - 8, name),
  ];
}

/** Joins the points in order, and starts again after each gap. */
function linePath(placed, gapPlaces) {
  const stops = [...placed, ...gapPlaces.map((x) => ({ x, gap: true }))].sort((a, b) => a.x - b.x);
  const step = ({ x, y, gap }, at) =>
    gap ? "" : `${at && !stops[at - 1].gap ? "L" : "M"}${px(x)} ${px(y)}`;
  return stops.map(step).join("");
}

/**
 * @param {Chart} chart
 * @param {Axes} axes
 * @param {Series} series
 * @param {{shift: number, gapShift: (point: Point) => number, barWidth: number}} slot  Where the
 *   series stands among the others at one x.
 */
function drawSeries(chart, axes, series, { shift, gapShift, barWidth }) {
  const bars = chart.style === "bars";
  const base = axes.y(0);
  const placed = series.points.map((point) => {
    const gap = isGap(point);
    const x = axes.x(point.x) + (gap ? gapShift(point) : shift);
    const y = gap ? axes.bottom + (bars ? -8 : 9) : axes.y(point.y);
    const sides = [x - barWidth / 2, Math.min(y, base), x + barWidth / 2, Math.max(y, base)];
    const lines = () => pointLines(chart, series.name, point);
    return { point, gap, x, y, flag: flagAt(point), area: bars ? sides : null, row: series, lines };
  });
  placed.sort((a, b) => a.x - b.x);
  const measured = placed.filter((each) => !each.gap);
  const cap = bars ? Math.min(3, barWidth / 3) : 3;
  const whisker = ({ point: { low, high }, x }) =>
    Number.isFinite(low) && low < high
      ? `M${px(x)} ${px(axes.y(low))}h${-cap}h${2 * cap}h${-cap}V${px(axes.y(high))}h${-cap}h${2 * cap}`
      : "";
  const barsOf = ([flag, own]) => {
    const d = own.map(({ x, y }) => box(x - barWidth / 2, y, barWidth, base - y)).join("");
    return shape("path", { d, ...barLook(series.index, flag) });
  };
  // A bar needs a mark only for its flag, and a gap has none but that.
  const marked = placed.filter((each) => each.flag || !(bars || each.gap));
  const markPlace = ({ x, y, gap }) => [x, bars && !gap ? y - 9 : y];
  const paint = colour(series.index);
  const gapPlaces = series.gaps.map((point) => axes.x(point.x)).filter(Number.isFinite);
  const nodes = [
    bars && [...groupBy(measured, (each) => each.flag)].map(barsOf),
    chart.style === "lines" &&
      stroked(linePath(measured, gapPlaces), paint, { class: "line", "stroke-width": 1.7 }),
    stroked(measured.map(whisker).join(""), bars ? "var(--ink)" : paint, { class: "intervals" }),
    [...groupBy(marked, (each) => each.flag)].map(([flag, own]) =>
      marks(series.index, flag, own.map(markPlace)),
    ),
  ];
  return { node: shape("g", { class: "series" }, nodes), targets: placed };
}

/** @param {Chart} chart @param {Series[]} series */
function scalesOf(chart, series) {
  const guides = chart.guides ?? [];
  const bars = chart.style === "bars";
  const points = series.flatMap((each) => each.points);
  const across = points.map((point) => point.x);
  let xs;
  if (bars || across.some((x) => typeof x === "string")) {
    // In the order of the whole chart, with the gaps at which its lines break.
    const gaps = series.flatMap((each) => each.gaps.map((point) => point.x));
    const wanted = new Set([...across, ...(chart.style === "lines" ? gaps : [])]);
    const order = chart.series.flatMap((each) => each.points.map((point) => point.x));
    xs = nameScale(
      order.filter((x) => wanted.has(x)),
      chart.x,
    );
  } else {
    const ridges = guides.filter((guide) => guide.slope).map((guide) => guide.y / guide.slope);
    xs = numberScale([...across, ...ridges.flatMap((x) => [x / 4, x * 4])], chart.x);
  }
  const levels = [
    ...points.flatMap((point) => (isGap(point) ? [] : [point.y, point.low, point.high])),
    ...guides.flatMap((guide) => [guide.y, guide.slope * xs.low]),
  ].filter(Number.isFinite);
  const [least, most] = extent(levels);
  const headroom = guides.length || bars ? 0.12 : undefined;
  const fromZero = bars || (!chart.y.log && least > 0 && least < most / 2);
  return [xs, numberScale(levels, chart.y, { fromZero, headroom })];
}

/** @param {Chart} chart @param {Series[]} series @returns {import("./plot.js").Drawing} */
function drawChart(chart, series, width) {
  const bars = chart.style === "bars";
  const [xs, ys] = scalesOf(chart, series);
  const points = series.flatMap((each) => each.points);
  const gapsAt = groupBy(points.filter(isGap), (point) => point.x);
  const above = chart.bands?.length ? 14 : 0;
  const measured = points.some((point) => !isGap(point));
  const levels = measured ? ys : { ...ys, title: `${ys.title}: not measured`, ticks: () => [] };
  const axes = axesOf(xs, levels, { width, above, below: gapsAt.size && !bars ? 14 : 0 });

  // Over a name, bars and points stand side by side.
  const room = xs.steps ? (0.8 * (axes.right - axes.left)) / xs.steps / series.length : 0;
  const pitch = chart.style === "lines" ? 0 : Math.min(room, bars ? 56 : 10);
  const amongGaps = (point) => {
    const together = gapsAt.get(point.x);
    return (together.indexOf(point) - (together.length - 1) / 2) * 9;
  };
  const drawn = series.map((each, at) => {
    const shift = pitch * (at - (series.length - 1) / 2);
    const gapShift = pitch ? () => shift : amongGaps;
    return drawSeries(chart, axes, each, { shift, gapShift, barWidth: pitch * 0.9 });
  });
  const guides = (chart.guides ?? [])
    .filter((guide) => Number.isFinite(guide.y))
    .map((guide) => drawGuide(axes, xs, guide));
  return {
    height: axes.height,
    targets: drawn.flatMap((each) => each.targets),
    nodes: [
      axes.nodes,
      chart.bands?.map((band) => drawBand(axes, band)),
      !bars && guides.map(([line]) => line),
      drawn.map((each) => each.node),
      guides.map(([line, name]) => (bars ? line : name)),
    ],
  };
}

/** @param {string} id @param {Chart} chart @param {Series[]} series  Its `keptSeries`. */
export function chartCard(id, chart, series) {
  const bars = chart.style === "bars";
  // Bars leave no room for the name of a guide, which stands in the legend.
  const guideKey = ({ name }) => ({ text: name, symbol: () => dashed("M0 7h14") });
  const keys = [
    ...series.map((each) => seriesKey({ ...each, empty: each.points.every(isGap) }, bars)),
    ...(bars ? (chart.guides ?? []).map(guideKey) : []),
    ...flagKeys(series.flatMap((each) => each.flags)),
  ];
  const draw = (width, off) => {
    const shown = series.filter((each) => !off.has(each.name));
    const tooThin = bars && sum(shown.map((each) => each.points.length)) * thinnestBar > width;
    return drawChart(tooThin ? { ...chart, style: "points" } : chart, shown, width);
  };
  return plotCard({ id, title: chart.title, notes: chart.notes, keys, draw });
}

/* )tare" /**/
