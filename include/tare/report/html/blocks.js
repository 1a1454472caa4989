/* *\
/ R"tare( */
// The document that tare wrote for the run: paragraphs, charts and tables, in order.

import { chartCard, keptSeries } from "./chart.js";
import { data } from "./data.js";
import { el, fill, note, nothing } from "./dom.js";
import { intervalCards } from "./intervals.js";
import { paged } from "./paging.js";
import { keptTable, tableCard } from "./table.js";
import { view } from "./view.js";

/**
 * @typedef {import("./filter.js").Filter} Filter
 * @typedef {{id: string, layout: "grid" | "flow" | "stack", draw: () => Element}} Piece
 */

/** @param {import("./data.js").Block} block @returns {Piece | null} Null if it is filtered out. */
function pieceOf(block, id, filter) {
  if (block.type === "table") {
    const kept = keptTable(block, filter);
    return kept && { id, layout: "flow", draw: () => tableCard(id, kept) };
  }
  if (block.type === "paragraph") {
    return { id, layout: "stack", draw: () => el("p", { class: block.role }, block.text) };
  }
  if (block.type === "listing") {
    const content = () => [
      block.title && el("h3", {}, block.title),
      el("pre", { class: "scrolls" }, block.lines),
    ];
    const draw = () => el("div", { class: "card" }, content());
    return filter.keepsText([block.title, block.lines]) ? { id, layout: "stack", draw } : null;
  }
  const series = keptSeries(block, filter);
  if (!series.length) {
    const empty = [el("h3", {}, block.title), nothing("This run has no data for it.")];
    return filter.active
      ? null
      : { id, layout: "grid", draw: () => el("div", { class: "card" }, empty) };
  }
  return block.style === "intervals"
    ? { id, layout: "stack", draw: () => intervalCards(id, block, series) }
    : { id, layout: "grid", draw: () => chartCard(id, block, series) };
}

/** The blocks that are, or are not, detail. Neighbours of one layout share a list. */
function drawBlocks(detail, filter) {
  const pieces = data.blocks.flatMap((block, at) =>
    Boolean(block.detail) === detail ? [pieceOf(block, `${block.type}${at}`, filter)] : [],
  );
  const runs = [];
  for (const piece of pieces.filter(Boolean)) {
    if (runs.at(-1)?.[0].layout === piece.layout) runs.at(-1).push(piece);
    else runs.push([piece]);
  }
  const drawRun = (run) => {
    const [{ id, layout }] = run;
    const noun = { grid: "charts", flow: "tables", stack: "parts" }[layout];
    const list = el("div", { class: layout });
    return paged({ id: `from-${id}`, size: 12, noun, list }, run, (piece) => piece.draw());
  };
  const hidden = pieces.filter((piece) => !piece).length;
  return [
    runs.map(drawRun),
    hidden > 0 && note(`The filter hides ${hidden} of the charts and tables here.`),
  ];
}

/** @param {Filter} filter */
export const results = (filter) =>
  data.blocks.some((block) => !block.detail) && drawBlocks(false, filter);

/** Folded, and drawn when it is first opened. @param {Filter} filter */
export function details(filter) {
  if (!data.blocks.some((block) => block.detail)) return null;
  const body = el("div");
  const open = view.printing || view.get("details") === "open";
  const fold = el("details", { open }, el("summary", {}, "Every figure, case by case"), body);
  const draw = () => fold.open && !body.firstChild && fill(body, drawBlocks(true, filter));
  fold.addEventListener("toggle", () => {
    if (fold.isConnected && !view.printing) view.set("details", fold.open && "open");
    draw();
  });
  draw();
  return fold;
}

/* )tare" /**/
