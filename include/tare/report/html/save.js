/* *\
/ R"tare( */
// Saves a plot as a file that stands alone: with its title, legend, notes and card, in light colours.

import { data } from "./data.js";
import { el, shape } from "./dom.js";
import { caption, inked, plotFont, shortened, textWidth, wrapped } from "./ink.js";
import { switchedOff } from "./legend.js";
import { view } from "./view.js";

const savedWidth = 760;
const savedMargin = 20;
const pngScale = 2;

/** Puts the light theme's colours in the place of their names. */
function resolveColours(svg) {
  const probe = document.body.appendChild(el("div", { class: "light" }));
  const theme = getComputedStyle(probe);
  for (const node of svg.querySelectorAll("*")) {
    for (const name of ["fill", "stroke"]) {
      const variable = /^var\((.*)\)$/.exec(node.getAttribute(name));
      if (variable) node.setAttribute(name, theme.getPropertyValue(variable[1]).trim());
    }
  }
  probe.remove();
}

/** @param {import("./plot.js").Plot} plot @returns {SVGSVGElement} */
function standalone({ id, title, keys, notes = [], savedNote = "", draw }) {
  const off = switchedOff(id);
  const parts = [];
  let y = 0;
  const write = (text, size, look = {}) => {
    for (const line of wrapped(text, savedWidth, `${look["font-weight"] ?? ""} ${size}px`)) {
      y += size + 5;
      parts.push(caption(0, y - 5, "start", line, { "font-size": size, ...look }));
    }
  };
  const put = (x, content) =>
    parts.push(shape("g", { transform: `translate(${x} ${y})` }, content));

  write(title, 16, { ...inked, "font-weight": "bold" });
  const filter = view.get("filter") && `filter: ${view.get("filter")}`;
  write([data.title, data.card, data.date, filter].filter(Boolean).join(" · "), 12);
  y += 8;
  let x = 0;
  for (const key of keys.filter((each) => !off.has(each.name))) {
    const text = shortened(key.text, savedWidth - 20);
    const width = Math.ceil(textWidth(text)) + 19;
    if (x && x + width > savedWidth) [x, y] = [0, y + 20];
    put(x, [key.symbol(), caption(19, 11, "start", text, inked)]);
    x += width + 16;
  }
  if (x) y += 26;
  const drawing = draw(savedWidth, off);
  put(0, drawing.nodes);
  y += drawing.height + 4;
  for (const text of [...notes, savedNote]) write(text, 12);

  const [width, height] = [savedWidth + 2 * savedMargin, y + 2 * savedMargin];
  const svg = shape(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, ...plotFont },
    shape("title", {}, title),
    shape("rect", { width, height, fill: "var(--card)" }),
    shape("g", { transform: `translate(${savedMargin} ${savedMargin})` }, parts),
  );
  resolveColours(svg);
  return svg;
}

/** XML has no place for most control characters, which a name may hold. */
function svgFile(svg) {
  const text = new XMLSerializer().serializeToString(svg);
  const legal = text.replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd");
  return new Blob([legal], { type: "image/svg+xml" });
}

async function pngFile(svg) {
  const image = el("img", { src: URL.createObjectURL(svgFile(svg)) });
  await image.decode();
  const [width, height] = [image.naturalWidth * pngScale, image.naturalHeight * pngScale];
  const canvas = el("canvas", { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** @param {import("./plot.js").Plot} plot @param {"svg" | "png"} format */
export async function save(plot, format) {
  const svg = standalone(plot);
  const href = URL.createObjectURL(format === "svg" ? svgFile(svg) : await pngFile(svg));
  const words = plot.title.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? ["plot"];
  el("a", { href, download: `${words.join("-").slice(0, 80)}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/* )tare" /**/
