/* *\
/ R"tare( */
// The frame of a plot: its rules, ticks and titles.

import { clamp, extent } from "./dom.js";
import { caption, inked, px, shortened, stroked, textWidth, wrapped } from "./ink.js";

/** @typedef {import("./scales.js").Scale} Scale */

const rule = (d) => stroked(d, "var(--rule)");
const widest = (texts) => extent([0, ...texts.map((text) => textWidth(text))])[1];
const longestTurned = 130; // pixels of a name that is slanted or on end

/**
 * How the ticks along `length` pixels are written. Names that would touch are broken at their
 * spaces, in smaller letters if need be, and failing that slanted or turned on end.
 * @param {Scale} scale
 */
function lettering(scale, length) {
  const ticks = scale.ticks(length, true);
  if (!scale.steps) return { ticks, size: 12, angle: 0, lines: ticks.map(({ text }) => [text]) };
  const room = length / ticks.length - 4;
  for (const size of [12, 11]) {
    const fits = (word) => textWidth(word, `${size}px`) <= room;
    if (!ticks.every(({ text }) => text.split(" ").every(fits))) continue;
    const lines = ticks.map(({ text }) => wrapped(text, room, `${size}px`));
    if (lines.every((own) => own.length <= 4)) return { ticks, size, angle: 0, lines };
  }
  const lines = ticks.map(({ text }) => [shortened(text, longestTurned)]);
  return { ticks, size: room < 8 ? 11 : 12, angle: room < 16 ? 90 : 45, lines };
}

/**
 * The horizontal axis, under an area.
 * @param {Scale} scale
 * @param {{left: number, right: number, top: number, bottom: number, width: number}} area
 * @param {number} [below]  Where its ticks start.
 */
export function axisAcross(scale, { left, right, top, bottom, width }, below = bottom) {
  const length = right - left;
  const { ticks, size, angle, lines } = lettering(scale, length);
  const depth = angle
    ? 12 + widest(lines.flat()) * Math.sin((angle * Math.PI) / 180)
    : 4 + 14 * extent([1, ...lines.map((own) => own.length)])[1];
  const look = { class: "tick x", "font-size": size };
  const tickText = ({ share }, at) => {
    const x = left + share * length;
    if (angle) {
      const transform = `translate(${px(x)} ${px(below + 8)}) rotate(${-angle})`;
      const text =
        angle === 90
          ? lines[at][0]
          : shortened(ticks[at].text, Math.min(longestTurned, x * Math.SQRT2));
      return caption(0, 4, "end", text, { ...look, transform });
    }
    return lines[at].map((line, row) => {
      const half = textWidth(line, `${size}px`) / 2;
      return caption(clamp(x, half, width - half), below + 16 + 14 * row, "middle", line, look);
    });
  };
  const rules = ticks.map(({ share }) => `M${px(left + share * length)} ${top}V${bottom}`);
  const title = shortened(scale.title, width);
  const middle = clamp((left + right) / 2, textWidth(title) / 2, width - textWidth(title) / 2);
  return {
    height: Math.ceil(below + depth + (title ? 22 : 4)),
    nodes: [
      !scale.steps && rule(rules.join("")),
      stroked(`M${px(left)} ${bottom}H${px(right)}`, "var(--faint)"),
      ticks.map(tickText),
      title && caption(middle, below + depth + 16, "middle", title, inked),
    ],
  };
}

/**
 * Both axes. The vertical one has its title on top, where it takes no width.
 * @param {Scale} xs
 * @param {Scale} ys
 * @param {{width: number, above: number, below: number}} room  With strips kept free of ticks.
 */
export function axesOf(xs, ys, { width, above, below }) {
  const top = 24 + above;
  const bottom = top + Math.round(clamp(width * 0.4, 190, 270));
  const ticks = ys.ticks(bottom - top, false);
  const right = width - 4;
  let left = Math.ceil(widest(ticks.map((tick) => tick.text))) + 8;
  // The first of slanted names reaches out to the left.
  const { angle, lines } = lettering(xs, right - left);
  if (angle === 45) left = Math.max(left, Math.ceil(widest(lines[0]) / Math.SQRT2));
  const across = axisAcross(xs, { left, right, top, bottom, width }, bottom + below);
  const level = (share) => bottom - clamp(share, 0, 1) * (bottom - top);
  return {
    left,
    right,
    top,
    bottom,
    height: across.height,
    x: (value) => left + xs.share(value) * (right - left),
    // What a logarithmic scale cannot place stands at its foot.
    y: (value) => level(ys.share(value) || 0),
    nodes: [
      caption(0, 12, "start", shortened(ys.title, width), inked),
      rule(ticks.map(({ share }) => `M${left} ${px(level(share))}H${right}`).join("")),
      ticks.map(({ share, text }) =>
        caption(left - 6, level(share) + 4, "end", text, { class: "tick y" }),
      ),
      across.nodes,
    ],
  };
}

/* )tare" /**/
