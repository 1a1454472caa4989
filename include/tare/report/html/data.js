/* *\
/ R"tare( */
// What the page is drawn from, as tare writes it. An absent figure is null or missing.

/**
 * @typedef {{first: number, step: number, names: string[]}} Unit
 * @typedef {{label: string, unit: string, log?: boolean}} Axis  `log` is a wish.
 * @typedef {{key: string, label: string, unit: string, rate: boolean}} Figure
 *
 * @typedef {object} Case
 * @property {string} name
 * @property {string} point  The name without the memory policy.
 * @property {string} workload
 * @property {string} memory
 * @property {Record<string, number | string>} axes
 * @property {"ok" | "skipped" | "failed"} status
 * @property {boolean} [verified]
 * @property {boolean} [on_host]
 * @property {string} [remark]
 * @property {Record<string, (number | null)[]>} [figures]  A value and its interval.
 * @property {number[]} [work]  Bytes, FLOPs and items.
 * @property {{low: number, high: number, counts: number[]}} [histogram]
 * @property {number[]} [phases]
 * @property {number} [total]
 * @property {number} [setup]  Paid once, apart from the life cycle.
 * @property {string} [cycle_ratio]
 * @property {string} [cycle_base]
 * @property {{bandwidth: number, compute: number, arithmetic: string}} [roof]
 *
 * @typedef {object} Point
 * @property {number | string} x  Strings stand at even steps.
 * @property {number | null} y  Null is a gap, and its case says why.
 * @property {number} [low]
 * @property {number} [high]
 * @property {number | null} [case]
 * @property {number} [rank]  Its row among intervals.
 *
 * @typedef {object} Chart
 * @property {string} title
 * @property {"lines" | "points" | "bars" | "intervals"} style
 * @property {Axis} x
 * @property {Axis} y
 * @property {{name: string, points: Point[]}[]} series
 * @property {{name: string, low: number, high: number}[]} [bands]  Along x.
 * @property {{name: string, y: number, from?: number, to?: number, slope?: number}[]} [guides]
 *   A level, or with `slope` the roof min(y, slope * x).
 * @property {string[]} [notes]
 *
 * @typedef {object} Table
 * @property {string} title
 * @property {string[][]} rows  The first is the heading.
 * @property {number} keys  How many leading columns hold names.
 * @property {number[][]} cases  For each row after the heading. A summary has none.
 * @property {string[]} notes
 *
 * @typedef {{role: string, text: string}} Paragraph
 * @typedef {{title: string, lines: string}} Listing
 * @typedef {{type: string, detail: boolean} & (Paragraph | Listing | Table | Chart)} Block
 *
 * @typedef {object} TreeNode
 * @property {string} label
 * @property {string} full
 * @property {number} depth
 * @property {number} calls
 * @property {number} host
 * @property {number} device
 * @property {number[]} each  Of one call: least, mean, most and deviation.
 */

/**
 * @type {{
 *   title: string, card: string, date: string, units: Record<string, Unit>, blocks: Block[],
 *   figures: Figure[], kernel: string, leads: Record<string, {figure: string, axis: string}>,
 *   phases: string[], cases: Case[], context: string[][],
 *   trees: {name: string, case: number, nodes: TreeNode[], findings: string[]}[]}}
 */
export const data = {
  units: {},
  blocks: [],
  figures: [],
  leads: {},
  phases: [],
  cases: [],
  trees: [],
  context: [],
  ...JSON.parse(document.getElementById("data").textContent),
};

for (const [index, each] of data.cases.entries()) each.index = index;

/** Users name things, and one may be called "constructor". */
export const entry = (record, name) =>
  record && Object.hasOwn(record, name) ? record[name] : undefined;

/** @param {{case?: number | null}} owner @returns {Case | undefined} */
export const caseOf = (owner) => data.cases[owner.case];

/** @param {Case} each @returns {(number | null)[]} A value and its interval, or nothing. */
export const figureOf = (each, key) => entry(each.figures, key) ?? [];

/** @typedef {"failed" | "skipped" | "CPU" | "not verified"} Flag */

/** What sets a case apart from a verified one on a GPU. @param {Case} [each] @returns {Flag | ""} */
export function flagOf(each) {
  if (!each) return "";
  if (each.status !== "ok") return each.status;
  if (each.on_host) return "CPU";
  return each.verified === false ? "not verified" : "";
}

/** `name`, with the flag of its case. */
export const flagged = (name, each) => (flagOf(each) ? `${name} (${flagOf(each)})` : name);

/** A case's flag and remark, neither said twice. @param {Case} [each] @returns {string[]} */
export function remarksOf(each) {
  const flag = flagOf(each);
  const remark = each?.remark ?? "";
  const said = flag === "CPU" ? "timed on the CPU" : flag;
  return [remark.includes(said) ? "" : said, remark].filter(Boolean);
}

/* )tare" /**/
