/* *\
/ R"tare( */
// Call trees, with each node's share of the host's time beside its share of the device's.

import { caseOf, data, flagged, flagOf } from "./data.js";
import { clamp, el, fill, keepingFocus, sum } from "./dom.js";
import { more, paged, shownOf } from "./paging.js";
import { duration, percent } from "./units.js";
import { view } from "./view.js";

/** @typedef {import("./data.js").TreeNode & {at: string, children: Branch[]}} Branch */

const linesInPage = 100;
const linesAtFirst = 40;
const costlyShare = 0.15; // of the device's time

const perCall = ["min", "mean", "max", "deviation"];
const perCallLook = (at) => ({ class: perCall[at] !== "mean" && "spread" });

/** @param {import("./data.js").TreeNode[]} nodes  In preorder. @returns {Branch[]} The roots. */
function rootsOf(nodes) {
  const path = [{ depth: -Infinity, children: [] }];
  for (const [at, node] of nodes.entries()) {
    while (path.at(-1).depth >= node.depth) path.pop();
    const branch = { ...node, at: String(at), children: [] };
    path.at(-1).children.push(branch);
    path.push(branch);
  }
  return path[0].children;
}

/** Open at first: the top levels while they are short, and the ways to costly GPU work. */
function openAtFirst(roots, device) {
  const open = new Set();
  let room = linesAtFirst;
  const queue = [...roots];
  for (const branch of queue) {
    if (branch.depth > 2 || (branch.depth > 0 && branch.children.length > room)) continue;
    room -= branch.children.length;
    open.add(branch);
    for (const child of branch.children) queue.push(child);
  }
  const costly = (branch) => branch.device > 0 && branch.device >= costlyShare * device;
  const ways = roots.filter(costly);
  for (const branch of ways) {
    open.add(branch);
    ways.push(...branch.children.filter(costly));
  }
  return open;
}

/** The branches that no fold hides, in order. */
function unfolded(roots, isOpen) {
  const lines = [];
  for (const stack = [...roots].reverse(); stack.length; ) {
    const branch = stack.pop();
    lines.push(branch);
    if (isOpen(branch)) for (const child of [...branch.children].reverse()) stack.push(child);
  }
  return lines;
}

/** A time, and its share of `whole` as a number over a bar. @param {"host" | "device"} side */
function shareCells(side, time, whole) {
  const share = time > 0 && whole > 0 ? time / whole : 0;
  const style = `--share: ${percent(clamp(share, 0, 1))}`;
  return [
    el("td", {}, time > 0 && duration(time)),
    el("td", { class: `share ${side}`, style }, share > 0 && percent(share)),
  ];
}

/** A profiled program has no answer to verify, and no figures beside its tree. */
function treeTitle(tree) {
  const each = caseOf(tree);
  const program = flagOf(each) === "not verified" && !Object.keys(each.figures ?? {}).length;
  return program ? tree.name : flagged(tree.name, each);
}

function treeCard({ tree, id }) {
  const roots = rootsOf(tree.nodes);
  const [host, device] = ["host", "device"].map((side) => sum(roots.map((root) => root[side])));
  const first = openAtFirst(roots, device);
  const [list, foot] = [el("tbody"), el("div", { class: "foot" })];

  const line = (branch, open) => {
    const onclick = () => {
      view.toggle(`${id}.flip`, branch.at);
      keepingFocus(redraw);
    };
    const label = branch.children.length
      ? el(
          "button",
          { name: `${id}.${branch.at}`, "aria-expanded": String(open), onclick },
          branch.label,
        )
      : el("span", {}, branch.label);
    const style = `--depth: ${Math.min(branch.depth, 16)}`;
    return el(
      "tr",
      {},
      el("td", { class: "node", style, title: branch.full || null }, label),
      shareCells("host", branch.host, host),
      shareCells("device", branch.device, device),
      el("td", {}, branch.calls > 0 && String(branch.calls)),
      branch.each.map((time, at) => el("td", perCallLook(at), time > 0 && duration(time))),
    );
  };
  const redraw = () => {
    const flipped = view.members(`${id}.flip`);
    const isOpen = (branch) => view.printing || first.has(branch) !== flipped.has(branch.at);
    const lines = unfolded(roots, isOpen);
    const shown = lines.slice(0, shownOf(id, linesInPage));
    fill(
      list,
      shown.map((branch) => line(branch, isOpen(branch))),
    );
    const paging = { id, size: linesInPage, total: lines.length, noun: "lines" };
    fill(
      foot,
      more(paging, () => keepingFocus(redraw)),
    );
  };
  redraw();

  const heading = el(
    "tr",
    {},
    el("th", { class: "key" }, "name"),
    ["host", "device"].map((side) => [el("th", {}, side), el("th", {}, `% of ${side}`)]),
    el("th", {}, "calls"),
    perCall.map((text, at) => el("th", perCallLook(at), text)),
  );
  const table = el("table", { class: "tree" }, el("thead", {}, heading), list);
  return el(
    "div",
    { class: "card" },
    el("h3", {}, treeTitle(tree)),
    el(
      "ul",
      {},
      tree.findings.map((text) => el("li", {}, text)),
    ),
    roots.length > 0 && [el("div", { class: "scrolls" }, table), foot],
  );
}

/** @param {import("./filter.js").Filter} filter */
export function callTrees(filter) {
  const kept = data.trees
    .map((tree, at) => ({ tree, id: `tree${at}` }))
    .filter(({ tree }) => (caseOf(tree) ? filter.keeps(tree.case) : filter.keepsText([tree.name])));
  const list = { id: "trees", size: 3, noun: "trees", list: el("div", { class: "stack" }) };
  return kept.length && paged(list, kept, treeCard);
}

/* )tare" /**/
