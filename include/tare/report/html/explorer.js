/* *\
/ R"tare( */
// Any figure against any axis. Each other axis is held at a value, or makes series.

import { chartCard, keptSeries } from "./chart.js";
import { data, entry, figureOf } from "./data.js";
import { best, choice, distinct, el, extent, fill, groupBy, keepingFocus, nothing } from "./dom.js";
import {
  axesToHold,
  byPolicy,
  byWorkload,
  commonest,
  firstFigure,
  hasFigure,
  longestAxis,
  seriesName,
  splitting,
  valuesOf,
  varyingIn,
  workChanges,
} from "./sweep.js";
import { counted, quantity } from "./units.js";
import { view } from "./view.js";

/**
 * @typedef {import("./data.js").Case} Case
 * @typedef {import("./filter.js").Filter} Filter
 * @typedef {{name: string, label: string, options: [string, string][], value: string}} Setting
 */

const allWorkloads = "(all)";
const eachValue = "(each)";
const mostSeries = 16;
const mostOptions = 500;

/** The reader's choice among `options`, or `fallback`. @returns {Setting} */
function setting(key, label, options, fallback) {
  const name = `explore.${key}`;
  const allowed = options.map(([value]) => value);
  const value = view.among(name, allowed, fallback);
  const listed = options.filter(([each], at) => at < mostOptions || each === value);
  return { name, label, options: listed, value };
}

/** Among the workloads that pass the filter: one that its study leads with, or the largest. */
function workloadSetting(filter) {
  const groups = [...groupBy(filter.cases, (each) => each.workload)];
  const options = groups.map(([name]) => [name, name]);
  const several = data.cases.some((each) => each.workload !== data.cases[0].workload);
  if (several) options.unshift([allWorkloads, "all together"]);
  const swept = (own) => own.some((each) => each.point !== own[0].point);
  const score = ([name, own]) => own.length * (entry(data.leads, name) ? data.cases.length : 1);
  const together = several && ![...groupBy(data.cases, byWorkload.of).values()].some(swept);
  return setting("workload", "workload", options, together ? allWorkloads : best(groups, score)[0]);
}

/** What is plotted. Only the workload and the values first held depend on the filter. */
function settingsOf(filter) {
  const workload = workloadSetting(filter);
  const together = workload.value === allWorkloads;
  const own = data.cases.filter((each) => together || each.workload === workload.value);
  const lead = entry(data.leads, workload.value);
  const varying = varyingIn(own);
  const axes = varying.length ? varying : [byPolicy];
  const firstAxis = together
    ? byWorkload
    : (axes.find((axis) => axis.key === lead?.axis) ?? longestAxis(own, axes));
  const axisOptions = axes.map((axis) => [axis.key, axis.label]);
  const across = setting("x", "against", axisOptions, firstAxis.key);
  const x = axes.find((axis) => axis.key === across.value);

  let cases = own.filter((each) => x.of(each) !== undefined);
  const lacking = own.length - cases.length;
  const others = splitting(cases, axes, x);
  const changes = workChanges(cases, axes, x);
  const measured = data.figures.filter((figure) => own.some((each) => hasFigure(each, figure)));
  const figures = measured.length ? measured : data.figures;
  const first =
    figures.find(({ key }) => key === lead?.figure) ?? firstFigure(cases, figures, changes);
  const figureOptions = figures.map(({ key, label }) => [key, label]);
  const plotted = setting("y", "figure", figureOptions, first.key);

  const toHold = axesToHold(cases, others);
  const everyValue = new Map(others.map((axis) => [axis, valuesOf(cases, axis)]));
  const holds = new Map();
  for (const axis of distinct([...toHold, ...others])) {
    const kept = cases.filter((each) => filter.keeps(each.index));
    const held = toHold.includes(axis) ? commonest(kept, axis) : undefined;
    const options = [[eachValue, "each"], ...everyValue.get(axis).map((text) => [text, text])];
    const hold = setting(`hold.${axis.key}`, axis.label, options, held ?? eachValue);
    if (hold.value !== eachValue) cases = cases.filter((each) => axis.textOf(each) === hold.value);
    holds.set(axis, hold);
  }
  const scales = ["automatic", "linear", "log"].map((name) => [name, name]);
  const scale = setting("scale", "scale", scales, "automatic");
  const isFree = (axis) => holds.get(axis).value === eachValue;
  return {
    controls: [workload, plotted, across, ...others.map((axis) => holds.get(axis)), scale],
    subject: [
      together ? "all workloads" : workload.value,
      ...others
        .filter((axis) => !isFree(axis))
        .map((axis) => `${axis.label}=${holds.get(axis).value}`),
    ].join(" "),
    cases,
    x,
    free: others.filter(isFree),
    figure: figures.find(({ key }) => key === plotted.value),
    scale: scale.value,
    lacking,
    changes: workChanges(cases, axes, x),
  };
}

const spansWidely = (values, factor) => {
  const [least, most] = extent(values.filter(Number.isFinite));
  return least > 0 && most >= factor * least;
};

/** @param {ReturnType<typeof settingsOf>} settings @returns {import("./data.js").Chart} */
function chartOf({ subject, cases, x, free, figure, scale, changes, lacking }) {
  const places = distinct(cases.map(x.of));
  const numeric = places.every(Number.isFinite);
  // A few sizes with a zero among them would crowd a linear axis, and have no logarithmic one.
  const stepped =
    numeric && places.length <= 32 && places.includes(0) && spansWidely(places.filter(Boolean), 32);
  const ordered = numeric ? [...cases].sort((a, b) => x.of(a) - x.of(b)) : cases;
  const pointOf = (each) => {
    const [y = null, low, high] = figureOf(each, figure.key);
    const place = numeric && !stepped ? x.of(each) : quantity(x.of(each), "count");
    return { x: place, y, low, high, case: each.index };
  };
  const names = distinct(cases.map((each) => seriesName(each, free)));
  const points = groupBy(ordered, (each) => seriesName(each, free));
  const values = cases.map((each) => figureOf(each, figure.key)[0]);
  const misleads = changes && figure.unit === "s";
  return {
    title: `${subject}: ${figure.label} against ${x.label}`,
    style: numeric ? "lines" : "points",
    x: { label: x.label, unit: "count", log: spansWidely(places, 8) },
    y: { ...figure, log: scale === "automatic" ? spansWidely(values, 30) : scale === "log" },
    series: names.map((name) => ({ name, points: points.get(name).map(pointOf) })),
    notes: [
      lacking > 0 && `Left out, for having no ${x.label}: ${counted(lacking, "case")}.`,
      misleads && `The work changes with ${x.label}, so a shorter time need not be a higher speed.`,
      scale === "log" &&
        values.some((y) => y !== null && y <= 0) &&
        "A value is not above 0, so the scale is linear.",
    ].filter(Boolean),
  };
}

function explorerPlot(settings, filter) {
  const chart = chartOf(settings);
  const series = keptSeries(chart, filter);
  const passing = settings.cases.filter((each) => filter.keeps(each.index));
  if (!passing.some((each) => hasFigure(each, settings.figure) || each.status !== "ok")) {
    const why = passing.length
      ? `${settings.figure.label} was not measured for ${settings.subject}`
      : `no case ${settings.cases.length ? "that passes the filter " : ""}is ${settings.subject}`;
    return el("div", { class: "card" }, nothing(`No data: ${why}.`));
  }
  if (series.length > mostSeries) {
    chart.notes.push(
      `${mostSeries} of ${series.length} series are drawn. Hold an axis, or filter, to see the others.`,
    );
  }
  return chartCard("explore.plot", chart, series.slice(0, mostSeries));
}

/** @param {Filter} filter */
export function explorer(filter) {
  const measured = (each) => data.figures.some((figure) => hasFigure(each, figure));
  if (data.cases.length < 2 || !filter.cases.length || !data.cases.some(measured)) return null;
  const body = el("div");
  const redraw = () => {
    const settings = settingsOf(filter);
    const control = (each) =>
      choice(each, (value) => {
        if (each.name === "explore.workload") view.forget("explore.");
        if (each.name === "explore.x") view.forget("explore.plot.");
        // The workload is kept with any choice made for it, and the figure across a change of axis.
        for (const kept of settings.controls.slice(0, each.name === "explore.workload" ? 0 : 2)) {
          view.set(kept.name, kept.value);
        }
        view.set(each.name, value);
        keepingFocus(redraw);
      });
    fill(
      body,
      el("div", { class: "controls" }, settings.controls.map(control)),
      explorerPlot(settings, filter),
    );
  };
  redraw();
  return body;
}

/* )tare" /**/
