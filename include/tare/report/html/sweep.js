/* *\
/ R"tare( */
// How a set of cases is best laid out as a plot: along which axis, in which series, of what.

import { data, entry, figureOf } from "./data.js";
import { best, distinct, groupBy } from "./dom.js";
import { quantity } from "./units.js";

/**
 * @typedef {import("./data.js").Case} Case
 *
 * @typedef {object} Dimension  An axis of the cases, or their workload or memory policy.
 * @property {string} key
 * @property {string} label
 * @property {(each: Case) => number | string | undefined} of
 * @property {(each: Case) => string} textOf
 * @property {(each: Case) => string} nameOf  As part of the name of a series.
 */

const fewSeries = 8;

/** @returns {Dimension} */
function dimension(key, label, of, bare) {
  const textOf = (each) => quantity(of(each) ?? "none", "count");
  const nameOf = (each) => (bare ? textOf(each) : `${label}=${textOf(each)}`);
  return { key, label, of, textOf, nameOf };
}

export const byWorkload = dimension("(workload)", "workload", (each) => each.workload, true);
export const byPolicy = dimension("(policy)", "memory policy", (each) => each.memory, true);

export const valuesOf = (cases, axis) => distinct(cases.map(axis.textOf));

/** The dimensions in which `cases` differ. @param {Case[]} cases @returns {Dimension[]} */
export function varyingIn(cases) {
  const names = distinct(cases.flatMap((each) => Object.keys(each.axes ?? {})));
  const axes = names.map((name) => dimension(name, name, (each) => entry(each.axes, name)));
  return [byWorkload, ...axes, byPolicy].filter((axis) => valuesOf(cases, axis).length > 1);
}

/** The numeric axis with the most values, and otherwise any with the most. */
export const longestAxis = (cases, axes) =>
  best(axes, (axis) => {
    const values = distinct(cases.map(axis.of)).filter((value) => value !== undefined);
    return values.length * (values.every(Number.isFinite) && values.length > 1 ? 1000 : 1);
  });

/**
 * Those of `axes` that make series along `x`. One that only follows `x` would leave each series a
 * single point, and makes none unless each of its values has a stretch of `x`.
 */
export function splitting(cases, axes, x) {
  const places = groupBy(cases, x.of);
  const numeric = [...places.keys()].every(Number.isFinite);
  const splits = (axis) => [...places.values()].some((own) => valuesOf(own, axis).length > 1);
  const stretches = (axis) => {
    const { length } = valuesOf(cases, axis);
    return numeric && length > 1 && 2 * length <= places.size;
  };
  return axes.filter((axis) => axis !== x && (splits(axis) || stretches(axis)));
}

export const seriesName = (each, axes) =>
  axes.map((axis) => axis.nameOf(each)).join(" ") || each.workload;

export const commonest = (cases, axis) =>
  best([...groupBy(cases, axis.textOf)], ([, own]) => own.length)?.[0];

/** The axes to hold at one value, so that the series are few. The policy is the last to be held. */
export function axesToHold(cases, axes) {
  const held = [];
  let [free, left] = [axes, cases];
  while (free.length && groupBy(left, (each) => seriesName(each, free)).size > fewSeries) {
    const axis = best(free, (each) => (each === byPolicy ? 0 : valuesOf(left, each).length));
    if (axis === byPolicy) break;
    const value = commonest(left, axis);
    held.push(axis);
    free = free.filter((each) => each !== axis);
    left = left.filter((each) => axis.textOf(each) === value);
  }
  return held;
}

/** Whether the stated work differs among cases that differ only along `x`. */
export function workChanges(cases, axes, x) {
  const others = splitting(cases, axes, x);
  const stated = cases.filter((each) => each.work?.some(Boolean));
  return [...groupBy(stated, (each) => seriesName(each, others)).values()].some(
    (own) => distinct(own.map((each) => each.work.join())).length > 1,
  );
}

export const hasFigure = (each, figure) => Number.isFinite(figureOf(each, figure.key)[0]);

/** What to plot first: a rate where the work changes, since times of different work mislead. */
export function firstFigure(cases, figures, changes) {
  const rates = changes ? figures.filter((figure) => figure.rate) : [];
  return (
    best(rates, (figure) => cases.filter((each) => hasFigure(each, figure)).length) ??
    figures.find((figure) => figure.key === data.kernel) ??
    figures[0]
  );
}

/* )tare" /**/
