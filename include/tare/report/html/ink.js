/* *\
/ R"tare( */
// What plots are drawn with. Every look is an attribute, so that a saved plot needs no style sheet.

import { shape } from "./dom.js";

export const plotFont = { "font-family": "system-ui, sans-serif", "font-size": 12 };

export const colourCount = 12;
export const colour = (index) => `var(--c${index % colourCount})`;

/** A coordinate, without digits that no one would see. */
export const px = (value) => Math.round(value * 10) / 10;

const ruler = document.createElement("canvas").getContext("2d");

export function textWidth(text, font = "12px") {
  ruler.font = `${font} ${plotFont["font-family"]}`;
  return ruler.measureText(text).width;
}

/** How many of the first `letters` fit in `room`; at least one. */
function fitting(letters, room, font) {
  let [fits, fails] = [1, letters.length + 1];
  while (fails - fits > 1) {
    const middle = (fits + fails) >> 1;
    if (textWidth(letters.slice(0, middle).join(""), font) <= room) fits = middle;
    else fails = middle;
  }
  return fits;
}

/** `text`, without its middle if it is wider than `room`: names tend to differ at their ends. */
export function shortened(text, room) {
  if (textWidth(text) <= room) return text;
  const letters = [...text];
  const half = (room - textWidth("…")) / 2;
  const [head, tail] = [fitting(letters, half), fitting([...letters].reverse(), half)];
  return [...letters.slice(0, head), "…", ...letters.slice(-tail)].join("");
}

/** Lines no wider than `room`, broken at spaces where there are any. @returns {string[]} */
export function wrapped(text, room, font) {
  const lines = [];
  for (let rest = [...text]; rest.length; ) {
    const fits = fitting(rest, room, font);
    const space = fits < rest.length ? rest.lastIndexOf(" ", fits) : 0;
    lines.push(rest.slice(0, space > 0 ? space : fits).join(""));
    rest = rest.slice(space > 0 ? space + 1 : fits);
  }
  return lines;
}

export const inked = { fill: "var(--ink)" };

/** For text that lines may cross. */
export const haloed = {
  ...inked,
  stroke: "var(--card)",
  "stroke-width": 3,
  "stroke-linejoin": "round",
  "paint-order": "stroke",
};

/** @param {"start" | "middle" | "end"} anchor */
export const caption = (x, y, anchor, text, look = {}) =>
  shape("text", { x: px(x), y: px(y), "text-anchor": anchor, fill: "var(--faint)", ...look }, text);

export const stroked = (d, stroke, look = {}) =>
  d && shape("path", { d, stroke, fill: "none", ...look });

export const dashed = (d) =>
  stroked(d, "var(--faint)", { class: "guide", "stroke-dasharray": "5 4" });

/** @param {number[][]} places */
export const through = (places) => `M${places.map(([x, y]) => `${px(x)} ${px(y)}`).join("L")}`;

export const box = (x, y, width, height) =>
  `M${px(x)} ${px(y)}h${px(width)}v${px(height)}h${-px(width)}z`;

// Series differ in their marks as well as their colours.
const seriesMarks = [
  "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
  "m-3-3h6v6h-6z",
  "m0-4.5l4 7.5h-8z",
  "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
  "m0 4.5l-4-7.5h8z",
];
const cross = "m-4-4l8 8m0-8l-8 8";
const barred = "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0m1 3l6-6";
const framed = "m-6.5-6.5h13v13h-13z";

/**
 * The marks of series `index` at `places`, as one element.
 * @param {import("./data.js").Flag | ""} flag
 */
export function marks(index, flag, places, paint = colour(index)) {
  const at = (d) => places.map(([x, y]) => `M${px(x)} ${px(y)}${d}`).join("");
  const own = at(seriesMarks[index % seriesMarks.length]);
  const forms = {
    failed: () => stroked(at(cross), paint, { "stroke-width": 2.2 }),
    skipped: () => stroked(at(barred), paint, { "stroke-width": 1.3 }),
    "not verified": () => stroked(own, paint, { "stroke-width": 1.5, fill: "var(--card)" }),
    CPU: () => [shape("path", { d: own, fill: paint }), stroked(at(framed), paint)],
    "": () => shape("path", { d: own, fill: paint }),
  };
  return shape("g", { class: "marks", "data-flag": flag || null }, forms[flag]());
}

/** A bar is pale and outlined if its case has a flag. */
export const barLook = (index, flag) => ({
  class: "bar",
  fill: colour(index),
  ...(flag && { "data-flag": flag, "fill-opacity": 0.35, stroke: colour(index) }),
});

/* )tare" /**/
