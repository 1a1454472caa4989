/* *\
/ R"tare( */
// Where a value stands along an axis, and the ticks of that axis.

import { clamp, distinct, extent } from "./dom.js";
import { textWidth } from "./ink.js";
import { isPowerOfTwo, quantities, quantity, unitOf } from "./units.js";

/**
 * @typedef {object} Scale
 * @property {string} title  It says so if the scale is logarithmic.
 * @property {(value: number | string) => number} share  From 0 at the start to 1 at the end.
 * @property {(length: number, across: boolean) => Tick[]} ticks  Those that fit in `length`
 *   pixels, side by side if `across`.
 * @property {number} [steps]  How many names it has, if it is a scale of names.
 * @property {number} [low]
 * @property {number} [high]
 *
 * @typedef {{share: number, text: string}} Tick
 */

const margin = 0.05;
const tickSpacing = 30;

/** About `most` multiples of 1, 2 or 5 times a power of ten, in the unit in which `high` is written. */
function evenTicks(low, high, most, symbol) {
  const { step: base } = unitOf(symbol);
  const unit = base === 1024 && high > 1 ? base ** Math.floor(Math.log2(high) / 10) : 1;
  const rough = (high - low) / unit / most;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = unit * power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: most + 1 }, (_, at) => (first + at) * step);
}

/** Powers of `base`, with 2 and 5 times each power of ten if there is room for them. */
function powerTicks(low, high, most, base) {
  const [start, end] = [low, high].map((value) => Math.log(value) / Math.log(base));
  const stride = Math.ceil((end - start) / most);
  const factors = base === 10 && 3 * (end - start) <= most + 1 ? [1, 2, 5] : [1];
  const ticks = [];
  for (let power = Math.floor(start / stride) * stride; power <= end; power += stride) {
    ticks.push(...factors.map((factor) => factor * base ** power));
  }
  return ticks;
}

/** Whether no two texts touch, once those at the ends are moved inside. @param {Tick[]} ticks */
function apart(ticks, length) {
  const spans = ticks.map(({ share, text }) => {
    const width = textWidth(text);
    const start = clamp(share * length - width / 2, 0, length - width);
    return [start, start + width];
  });
  return spans.every(([start], at) => at === 0 || start >= spans[at - 1][1] + 10);
}

/**
 * @param {number[]} values  All that must fit.
 * @param {import("./data.js").Axis} axis
 * @param {{fromZero?: boolean, headroom?: number}} [wishes]
 * @returns {Scale}
 */
export function numberScale(values, axis, { fromZero = false, headroom = margin } = {}) {
  const finite = distinct(values.filter(Number.isFinite));
  let [least, most] = finite.length ? extent(finite) : [0, 1];
  const log = Boolean(axis.log) && least > 0;
  if (fromZero && !log) [least, most] = [Math.min(least, 0), Math.max(most, 0)];
  const [warp, unwarp] = log ? [Math.log, Math.exp] : [Number, Number];
  const spread = warp(most) - warp(least);
  const span = spread > (log ? 1 : Math.abs(most)) * 1e-9 ? spread : log ? 4 : Math.abs(most) || 1;
  const foot = fromZero && log ? 0.2 : fromZero && least === 0 ? 0 : margin;
  const [start, end] = [warp(least) - span * foot, warp(most) + span * headroom];
  const [low, high] = [unwarp(start), unwarp(end)];
  const share = (value) => (warp(value) - start) / (end - start);

  const counts = axis.unit === "count";
  const binary = unitOf(axis.unit).step === 1024 || (counts && finite.some(isPowerOfTwo));
  const whole = counts && finite.every(Number.isInteger);
  const labelled = (places) => {
    const inside = places.filter(
      (at) => at >= low && at <= high && (!whole || Number.isInteger(at)),
    );
    const texts = quantities(inside, axis.unit);
    return inside.map((at, index) => ({ share: share(at), text: texts[index] }));
  };
  const ticks = (length, across) => {
    if (counts && across && finite.length <= 12) {
      const own = labelled([...finite].sort((a, b) => a - b));
      if (apart(own, length)) return own;
    }
    for (let room = Math.max(2, Math.floor(length / tickSpacing)); ; --room) {
      const found = labelled(
        log && high > 6 * low
          ? powerTicks(low, high, room, binary ? 2 : 10)
          : evenTicks(low, high, Math.min(room, 8), axis.unit),
      );
      if (!across || room === 2 || apart(found, length)) return found;
    }
  };
  return { title: log ? `${axis.label} (log scale)`.trim() : axis.label, share, ticks, low, high };
}

/** Values at even steps, in the order given. @returns {Scale} */
export function nameScale(values, axis) {
  const names = distinct(values);
  const shares = new Map(names.map((name, at) => [name, (at + 0.5) / names.length]));
  const upright = 10; // the pixels that a name takes when it is turned on end
  const ticks = (length) => {
    const crowding = (names.length * upright) / length;
    const stride = crowding <= 1 ? 1 : Math.ceil(2 * crowding);
    return names
      .filter((_, at) => at % stride === 0)
      .map((name) => ({ share: shares.get(name), text: quantity(name, axis.unit) }));
  };
  return { title: axis.label, share: (name) => shares.get(name), ticks, steps: names.length };
}

/* )tare" /**/
