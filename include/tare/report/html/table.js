/* *\
/ R"tare( */
// The document's tables.

import { el, extent, note, sum } from "./dom.js";
import { textWidth } from "./ink.js";
import { paged } from "./paging.js";
import { printedWidth } from "./plot.js";
import { view } from "./view.js";

/** @typedef {import("./data.js").Table} Table */

const rowsInPage = 40;
const longestUnbroken = 32; // letters; a column with a longer cell is prose, and wraps
const printedProse = 200; // pixels that such a column is given on paper

/**
 * What passes `filter`, or null. Rows go by their cases, and a summary stays with any of them. In a
 * table without cases, rows go by their words.
 * @param {Table} table
 * @param {import("./filter.js").Filter} filter
 * @returns {Table | null}
 */
export function keptTable(table, filter) {
  if (!filter.active) return table;
  const [heading = [], ...body] = table.rows;
  const ofCases = table.cases?.some((own) => own.length);
  const isSummary = (at) => ofCases && !table.cases[at]?.length;
  const passes = body.map((row, at) => {
    if (ofCases) return table.cases[at]?.some(filter.keeps);
    const pairs = row.map((cell, column) => [heading[column], cell]);
    return filter.keepsText([table.title, ...heading, ...row], pairs);
  });
  if (passes.includes(true)) {
    const rows = [heading, ...body.filter((_, at) => passes[at] || isSummary(at))];
    const summaries = body.filter((_, at) => isSummary(at)).map(([name]) => `“${name}”`);
    const said = summaries.length ? [`Of the whole run, unfiltered: ${summaries.join(", ")}.`] : [];
    return { ...table, rows, notes: [...said, ...(table.notes ?? [])] };
  }
  const notes = (table.notes ?? []).filter((text) => filter.keepsText([table.title, text]));
  return notes.length ? { ...table, rows: [], notes } : null;
}

/** Splits the columns into runs that fit on paper, each led by the names. @returns {number[][]} */
function printedRuns({ rows: [heading, ...body], keys }, prose) {
  const widths = heading.map((title, column) => {
    const words = title.split(" ").map((word) => textWidth(word, "bold 11px"));
    const cells = prose[column]
      ? [printedProse]
      : body.map((row) => textWidth(row[column] ?? "", "11px"));
    return extent([...words, ...cells])[1] + 13;
  });
  const widthOf = (columns) => sum(columns.map((column) => widths[column]));
  const columns = [...heading.keys()];
  const names = widthOf(columns.slice(0, keys)) < 0.75 * printedWidth ? columns.slice(0, keys) : [];
  const runs = [[...names]];
  for (const column of columns.slice(names.length)) {
    const run = runs.at(-1);
    if (run.length > names.length && widthOf([...run, column]) > printedWidth) {
      runs.push([...names, column]);
    } else {
      run.push(column);
    }
  }
  return runs;
}

/** @param {string} id @param {Table} table */
export function tableCard(id, table) {
  const [heading = [], ...body] = table.rows;
  const prose = heading.map((_, at) => body.some((row) => row[at]?.length > longestUnbroken));
  const kind = (at) => (prose[at] ? "prose" : at < table.keys && "key");
  const part = (columns) => {
    const line = (tag, row) =>
      el(
        "tr",
        {},
        columns.map((at) => el(tag, { class: kind(at) }, row[at])),
      );
    const list = el("tbody");
    const whole = el("table", {}, el("thead", {}, line("th", heading)), list);
    const around = el("div", { class: "scrolls" }, whole);
    const paging = { id, size: rowsInPage, noun: "rows", list, around };
    return paged(paging, body, (row) => line("td", row));
  };
  const runs = () => (view.printing ? printedRuns(table, prose) : [[...heading.keys()]]);
  const notes = { id: `${id}.notes`, size: 10, noun: "notes", list: el("div", { class: "notes" }) };
  return el(
    "div",
    { class: "card" },
    table.title && el("h3", {}, table.title),
    body.length > 0 && runs().map(part),
    paged(notes, table.notes ?? [], (text) => note(text)),
  );
}

/* )tare" /**/
