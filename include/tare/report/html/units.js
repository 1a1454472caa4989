/* *\
/ R"tare( */
// Numbers as text, in the units that the data lists.

import { data, entry } from "./data.js";

/** @returns {import("./data.js").Unit} One that is not listed takes SI prefixes. */
export const unitOf = (symbol) =>
  entry(data.units, symbol) ?? {
    first: 1,
    step: 1000,
    names: ["", "k", "M", "G", "T", "P"].map((prefix) => ` ${prefix}${symbol}`.trimEnd()),
  };

export const isPowerOfTwo = (value) => value >= 1 && 2 ** Math.round(Math.log2(value)) === value;

function countText(value) {
  if (value > 65536 && isPowerOfTwo(value)) return `2^${Math.round(Math.log2(value))}`;
  return String(Number.isInteger(value) ? value : +value.toPrecision(12));
}

function digitsText(value, digits, padded) {
  const size = Math.abs(value);
  if (size < 1e-3 || size >= 1e9) {
    const text = value.toExponential(digits - 1);
    return padded ? text : text.replace(/\.?0*e/, "e");
  }
  if (size >= 10 ** digits - 0.5) return value.toFixed(0);
  return padded ? value.toPrecision(digits) : String(+value.toPrecision(digits));
}

/**
 * @param {number | string} value  A string is a name, and stays as it is.
 * @param {string} symbol
 * @param {{digits?: number, padded?: boolean}} [form]  `padded` keeps trailing zeros.
 */
export function quantity(value, symbol, { digits = 3, padded = true } = {}) {
  if (typeof value === "string") return value;
  if (!Number.isFinite(value)) return "";
  if (symbol === "count") return countText(value);
  const { first, step, names } = unitOf(symbol);
  if (value === 0) return step > 1 ? "0" : `0${names[0]}`;
  let scaled = value / first;
  let at = 0;
  for (; step > 1 && Math.abs(scaled) >= 999.5 && at + 1 < names.length; ++at) scaled /= step;
  return digitsText(scaled, digits, padded) + names[at];
}

/** Texts with as few digits as tell the values apart. @param {number[]} values */
export function quantities(values, symbol, padded = false) {
  for (let digits = 3; ; ++digits) {
    const texts = values.map((value) => quantity(value, symbol, { digits, padded }));
    if (new Set(texts).size === new Set(values).size || digits === 12) return texts;
  }
}

export const duration = (seconds) => quantity(seconds, "s");

export const percent = (share) => `${(100 * share).toFixed(1)}%`;

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** "2.66 µs (2.65 µs to 2.67 µs)" @param {import("./data.js").Point} point */
export function estimate({ y, low, high }, symbol) {
  const bounded = Number.isFinite(low) && Number.isFinite(high) && low < high;
  const interval = bounded ? ` (${quantities([low, high], symbol, true).join(" to ")})` : "";
  return quantity(y, symbol) + interval;
}

/* )tare" /**/
