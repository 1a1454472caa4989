/* *\
/ R"tare( */
// Puts the page together, and draws it again when the filter, the address or the medium changes.

import { details, results } from "./blocks.js";
import { callTrees } from "./call_tree.js";
import { data } from "./data.js";
import { el, fill } from "./dom.js";
import { explorer } from "./explorer.js";
import { filterOf } from "./filter.js";
import { lifeCycles } from "./life_cycle.js";
import { rooflines } from "./roofline.js";
import { samples } from "./samples.js";
import { hideTooltip } from "./tooltip.js";
import { counted } from "./units.js";
import { view } from "./view.js";

function context() {
  const pair = ([name, value]) => [el("dt", {}, name), el("dd", {}, value)];
  return data.context.length && el("dl", { class: "card" }, data.context.map(pair));
}

const written = [["results", "Results", results]];
const general = [
  ["life-cycle", "Life cycle", lifeCycles],
  ["call-tree", "Call tree", callTrees],
  ["explore", "Explore", explorer],
];
const hasOwnChart = data.blocks.some((block) => block.type === "chart" && !block.detail);

/** Each is a function of the filter, and returns nothing if it has nothing to show. A chart leads. */
const sections = [
  ...(hasOwnChart ? [...written, ...general] : [...general, ...written]),
  ["roofline", "Roofline", rooflines],
  ["samples", "Samples", samples],
  ["details", "Details", details],
  ["context", "Context", context],
];

const typingPause = 150; // milliseconds

const main = document.querySelector("main");
const links = el("div", { class: "links" });
const tally = el("p", { id: "tally", role: "status" });
const filterBox = el("input", {
  type: "search",
  "aria-label": "Filter",
  placeholder: "Filter: value or axis=value",
  autocapitalize: "none",
  spellcheck: "false",
});

function goTo(id) {
  const section = sections.some(([each]) => each === id) && document.getElementById(id);
  if (!section) return;
  section.scrollIntoView();
  section.querySelector("h2").focus({ preventScroll: true });
}

/** A plain link to a section would drop the other choices from the address. */
function sectionLink(id, title) {
  const onclick = (event) => {
    event.preventDefault();
    view.set("at", id);
    // A fold has its height, and so its place on the screen, only once it is drawn.
    const fold = document.querySelector(`#${id} > details:not([open])`);
    fold?.addEventListener("toggle", () => goTo(id), { once: true });
    fold?.setAttribute("open", "");
    goTo(id);
  };
  return el("a", { href: `#at=${id}`, onclick }, title);
}

/** @param {import("./filter.js").Filter} filter */
function tallyText(filter, text) {
  const passing = `${filter.cases.length.toLocaleString("en")} of ${counted(data.cases.length, "case")}`;
  return `The filter “${text}” keeps ${passing}. ${filter.hint}`.trim();
}

function drawPage() {
  const text = view.get("filter") ?? "";
  const filter = filterOf(text);
  const drawn = sections
    .map(([id, title, draw]) => ({ id, title, content: draw(filter) }))
    .filter(({ content }) => content);
  hideTooltip();
  fill(tally, filter.active && tallyText(filter, text));
  fill(
    links,
    drawn.map(({ id, title }) => sectionLink(id, title)),
  );
  fill(
    main,
    drawn.map(({ id, title, content }) =>
      el("section", { id }, el("h2", { tabindex: -1 }, title), content),
    ),
  );
}

function restoreView() {
  filterBox.value = view.get("filter") ?? "";
  drawPage();
  // Plots take their widths, and so their heights, in the next frame.
  const at = view.get("at");
  if (at) requestAnimationFrame(() => setTimeout(() => goTo(at)));
}

let pendingFilter;

function applyFilter() {
  clearTimeout(pendingFilter);
  view.set("filter", filterBox.value.trim());
  drawPage();
}

filterBox.addEventListener("keydown", (event) => event.key === "Enter" && applyFilter());
filterBox.addEventListener("input", () => {
  clearTimeout(pendingFilter);
  pendingFilter = setTimeout(applyFilter, typingPause);
});

function resetView() {
  view.forget("");
  restoreView();
}

function layOutFor(printing) {
  view.printing = printing;
  drawPage();
}

addEventListener("hashchange", () => {
  view.load();
  restoreView();
});
addEventListener("beforeprint", () => layOutFor(true));
addEventListener("afterprint", () => layOutFor(false));

const reset = el("button", { onclick: resetView, title: "Undo every choice" }, "Reset");
main.before(el("nav", {}, links, el("div", { class: "filter" }, filterBox, reset), tally));
restoreView();

/* )tare" /**/
