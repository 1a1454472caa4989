/* *\
/ R"tare( */
// The filter. A word is a whole value, bare or as `axis=value`. Words for one axis mean either of
// them, and a case must meet the words of every axis.

import { caseOf, data, flagOf } from "./data.js";
import { distinct, groupBy } from "./dom.js";
import { quantity } from "./units.js";

/** One spelling of a value: in lower case, and a number in full. */
function spelling(value) {
  const text = String(value).trim().toLowerCase();
  const power = /^(\d+)\^(\d+)$/.exec(text);
  if (power) return String(power[1] ** power[2]);
  return /^-?[\d.]+(e[-+]?\d+)?$/.test(text) && Number.isFinite(+text) ? String(+text) : text;
}

/** A word as the filter compares it. */
function termOf(word) {
  const at = word.indexOf("=");
  return at < 1 ? spelling(word) : `${spelling(word.slice(0, at))}=${spelling(word.slice(at + 1))}`;
}

/** Quotes keep a value with spaces together. Brackets go, so that a case's name can be pasted. */
const wordsOf = (text) =>
  (text.match(/(?:"[^"]*"|[^\s"])+/g) ?? [])
    .map((word) => word.replace(/^\[(.*)\]$/, "$1").replaceAll('"', ""))
    .filter(Boolean);

/** @param {import("./data.js").Case} each @returns {[string, string][]} Terms, with their axes. */
function termsOf(each) {
  const verdict = each.verified ? "verified" : flagOf(each) === "not verified" && "unverified";
  const pairs = [
    ...Object.entries(each.axes ?? {}),
    ["workload", each.workload],
    ["memory", each.memory],
    ["status", each.status],
    ["status", verdict],
    ["status", each.on_host && "cpu"],
  ];
  const terms = pairs
    .filter(([, value]) => value || value === 0)
    .map(([axis, value]) => [spelling(axis), spelling(value)])
    .flatMap(([axis, value]) => [
      [value, axis],
      [`${axis}=${value}`, axis],
    ]);
  return [...terms, [`policy=${spelling(each.memory)}`, "memory"]];
}

/** @type {Map<string, {axes: Set<string>, cases: Set<number>}> | undefined} */
let knownTerms;

function caseTerms() {
  if (knownTerms) return knownTerms;
  knownTerms = new Map();
  for (const each of data.cases) {
    for (const [term, axis] of termsOf(each)) {
      if (!knownTerms.has(term)) knownTerms.set(term, { axes: new Set(), cases: new Set() });
      knownTerms.get(term).axes.add(axis);
      knownTerms.get(term).cases.add(each.index);
    }
  }
  return knownTerms;
}

/** Groups the terms that are values of one axis. @param {string[]} terms @returns {string[][]} */
function alternatives(terms) {
  const axesOf = (term) => [...(caseTerms().get(term)?.axes ?? [term.split("=")[0]])];
  const shares = (a, b) => axesOf(a).some((axis) => axesOf(b).includes(axis));
  return [...groupBy(terms, (term) => terms.find((first) => shares(first, term))).values()];
}

/** The terms of what belongs to no case: its words, and `name=value` of its `pairs`. */
function textTerms(texts, pairs) {
  const words = texts.flatMap((text) => [text, ...text.split(/[\s[\](),:;]+/)]);
  const named = [...words, ...pairs.map((pair) => pair.join("="))];
  return new Set(named.flatMap((word) => [termOf(word), spelling(word.split("=").at(-1))]));
}

/** What to say of the first word that no case has, if there is one. */
function hintFor(terms) {
  const unknown = terms.find((term) => !caseTerms().has(term));
  if (!unknown) return "";
  const near = [...caseTerms().keys()].filter((term) => term.startsWith(unknown)).slice(0, 4);
  return `No case has the value “${unknown}”.${near.length ? ` Try ${near.join(", ")}.` : ""}`;
}

/** @typedef {ReturnType<typeof filterOf>} Filter */

export function filterOf(text) {
  const terms = distinct(wordsOf(text).map(termOf));
  const groups = alternatives(terms);
  const meets = (has) => groups.every((group) => group.some(has));
  const passing = data.cases.map((each) =>
    meets((term) => caseTerms().get(term)?.cases.has(each.index)),
  );
  const keepsText = (texts, pairs = []) => {
    const own = terms.length ? textTerms(texts, pairs) : null;
    return meets((term) => own.has(term));
  };
  return {
    active: terms.length > 0,
    hint: hintFor(terms),
    cases: data.cases.filter((each) => passing[each.index]),
    /** @param {number} index */
    keeps: (index) => passing[index],
    keepsText,
    /** @param {import("./data.js").Chart} chart @param {import("./data.js").Point} point */
    keepsPoint(chart, seriesName, point) {
      if (!terms.length) return true;
      if (caseOf(point)) return passing[point.case];
      const [shown, exact] = [quantity(point.x, chart.x.unit), String(point.x)];
      return keepsText([chart.title, seriesName, shown, exact], [[chart.x.label, exact]]);
    },
  };
}

/* )tare" /**/
