/* *\
/ R"tare( */
// The tooltip, and finding what it is about by pointer, touch or arrow keys.

import { best, clamp, el, fill, groupBy, shape } from "./dom.js";
import { px } from "./ink.js";

/**
 * @typedef {object} Target  Something in a plot that has a tooltip.
 * @property {number} x
 * @property {number} y
 * @property {number[]} [area]  Left, top, right and bottom, if it is more than a point.
 * @property {unknown} row  Left and right stay in a row; up and down change it.
 * @property {() => string[]} lines  The first is a heading.
 */

const tip = el("div", { id: "tooltip", role: "status" });
const ring = shape("circle", { r: 7, fill: "none", stroke: "var(--ink)", "stroke-width": 1.5 });
document.body.append(tip);

export function hideTooltip() {
  fill(tip);
  ring.remove();
}

/** Shows `target` beside a place in the window, and inside the window. */
function showTooltip(svg, target, x, y) {
  const [heading, ...rest] = target.lines().filter(Boolean);
  fill(
    tip,
    el("b", {}, heading),
    rest.map((line) => el("div", {}, line)),
  );
  ring.setAttribute("cx", px(target.x));
  ring.setAttribute("cy", px(target.y));
  if (ring.parentNode !== svg) svg.append(ring);
  const { clientWidth, clientHeight } = document.documentElement;
  const { offsetWidth: width, offsetHeight: height } = tip;
  const gap = 14;
  const left = x + gap + width < clientWidth ? x + gap : x - gap - width;
  const top = y + gap + height < clientHeight ? y + gap : y - gap - height;
  tip.style.left = `${scrollX + clamp(left, 4, clientWidth - width - 4)}px`;
  tip.style.top = `${scrollY + Math.max(top, 4)}px`;
}

/** @param {Target} target */
function distance(target, x, y) {
  const [left, top, right, bottom] = target.area ?? [target.x, target.y, target.x, target.y];
  const toEdge = Math.hypot(x - clamp(x, left, right), y - clamp(y, top, bottom));
  return toEdge + Math.hypot(x - target.x, y - target.y) / 1000; // which settles overlaps
}

/** Where `key` leads from `current`, if it is a key that moves. @param {Target[]} targets */
function stepFrom(targets, current, key) {
  const rows = [...groupBy(targets, (target) => target.row).values()];
  const at = rows.findIndex((each) => each.includes(current));
  const row = rows[at];
  const along = (step) => row[row.indexOf(current) + step] ?? current;
  const across = (step) => best(rows[at + step] ?? row, (each) => -Math.abs(each.x - current.x));
  const moves = {
    ArrowLeft: () => along(-1),
    ArrowRight: () => along(1),
    ArrowUp: () => across(-1),
    ArrowDown: () => across(1),
    Home: () => row[0],
    End: () => row.at(-1),
  };
  return moves[key]?.();
}

/** @param {SVGSVGElement} svg @param {Target[]} targets */
export function attachTooltip(svg, targets) {
  let current = targets[0];
  if (!current) return;
  const pointAt = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    current = best(targets, (target) => -distance(target, x, y));
    showTooltip(svg, current, clientX, clientY);
  };
  const showCurrent = () => {
    const { x, y } = new DOMPoint(current.x, current.y).matrixTransform(svg.getScreenCTM());
    showTooltip(svg, current, x, y);
  };
  svg.setAttribute("tabindex", 0);
  svg.addEventListener("pointermove", pointAt);
  svg.addEventListener("pointerdown", pointAt);
  svg.addEventListener("pointerleave", (event) => event.pointerType === "touch" || hideTooltip());
  svg.addEventListener("keyup", (event) => event.key === "Tab" && showCurrent());
  svg.addEventListener("blur", () => ring.parentNode === svg && hideTooltip());
  svg.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const next = stepFrom(targets, current, event.key);
    if (!next) return;
    event.preventDefault();
    current = next;
    showCurrent();
  });
}

addEventListener("pointerdown", hideTooltip, { capture: true });
addEventListener("keydown", (event) => event.key === "Escape" && hideTooltip());

/* )tare" /**/
