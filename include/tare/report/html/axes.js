/* *\
/ R"tare( */
// The frame of a plot: its rules, ticks and titles.

import { clamp, extent } from "./dom.js";
import { caption, inked, px, shortened, stroked, textWidth } from "./ink.js";

/** @typedef {import("./scales.js").Scale} Scale */

const rule = (d) => stroked(d, "var(--rule)");
const widest = (ticks) => Math.max(0, extent(ticks.map((tick) => textWidth(tick.text)))[1]);

/**
 * The horizontal axis, under an area. Names that would touch are slanted, or turned on end.
 * @param {Scale} scale
 * @param {{left: number, right: number, top: number, bottom: number, width: number}} area
 * @param {number} [below]  Where its ticks start.
 */
export function axisAcross(scale, { left, right, top, bottom, width }, below = bottom) {
  const length = right - left;
  const ticks = scale.ticks(length, true);
  const step = length / ticks.length;
  const turned = scale.steps && widest(ticks) > step - 6;
  const angle = step < 20 ? 90 : 45;
  const longest = Math.min(widest(ticks), 130);
  const depth = turned ? 12 + longest * Math.sin((angle * Math.PI) / 180) : 18;
  const tickText = ({ share, text }) => {
    const x = left + share * length;
    if (!turned) {
      const half = textWidth(text) / 2;
      return caption(clamp(x, half, width - half), below + 16, "middle", text, { class: "tick x" });
    }
    const room = angle === 90 ? longest : Math.min(longest, x * Math.SQRT2);
    return caption(0, 4, "end", shortened(text, room), {
      class: "tick x",
      transform: `translate(${px(x)} ${px(below + 8)}) rotate(${-angle})`,
      "font-size": step < 12 ? 11 : null,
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
  const [left, right] = [Math.ceil(widest(ticks)) + 8, width - 4];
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
