/* *\
/ R"tare( */
// A forest plot: a row for each point, with its interval. A long one is a list of plots on one scale.

import { axisAcross } from "./axes.js";
import { flagAt, isGap } from "./chart.js";
import { caseOf, flagged, remarksOf } from "./data.js";
import { chunks, clamp, el, extent, fill, note, nothing, shape } from "./dom.js";
import {
  box,
  caption,
  colour,
  dashed,
  inked,
  marks,
  px,
  stroked,
  textWidth,
  wrapped,
} from "./ink.js";
import { flagKeys, legend, seriesKey, switchedOff } from "./legend.js";
import { paged } from "./paging.js";
import { plotCard } from "./plot.js";
import { numberScale } from "./scales.js";
import { estimate, quantity } from "./units.js";

/** @typedef {{point: import("./data.js").Point, series: import("./chart.js").Series}} Row */

const rowsInPlot = 20; // which fit on a sheet of paper

/** The series are verdicts, in the order worse, better, undecided, alike: red, green, grey, blue. */
const verdictColours = [3, 2, 10, 0];

/**
 * On a narrow screen a row's name stands above its interval, and otherwise beside it.
 * @param {import("./data.js").Chart} chart
 * @param {Row[]} rows
 * @param {import("./scales.js").Scale} scale
 * @param {boolean} aligned  Whether the scale must stand where it does in other plots.
 * @returns {import("./plot.js").Drawing}
 */
function drawRows(chart, rows, scale, aligned, width) {
  const narrow = width < 560;
  const names = rows.map(({ point }) => flagged(quantity(point.x, chart.x.unit), caseOf(point)));
  const longest = aligned ? width : extent(names.map((name) => textWidth(name)))[1];
  const nameRoom = narrow ? width - 8 : Math.min(Math.ceil(longest), width * 0.45);
  const guides = (chart.guides ?? []).filter((guide) => Number.isFinite(guide.y));
  const [left, right, top] = [narrow ? 8 : nameRoom + 20, width - 62, guides.length ? 20 : 4];
  const x = (value) => left + clamp(scale.share(value) || 0, 0, 1) * (right - left);

  const [stripes, nodes, targets] = [[], [], []];
  let bottom = top;
  for (const [at, { point, series }] of rows.entries()) {
    const lines = wrapped(names[at], nameRoom);
    const [from, height] = [bottom, 14 * lines.length + (narrow ? 24 : 8)];
    bottom += height;
    const y = narrow ? bottom - 11 : from + height / 2;
    const place = isGap(point) ? left : x(point.y);
    const bounded = Number.isFinite(point.low) && Number.isFinite(point.high);
    const bar = bounded && `M${px(x(point.low))} ${y - 4}v8v-4H${px(x(point.high))}v-4v8`;
    const name = (line, index) =>
      caption(4, from + 15 + 14 * index, "start", line, { ...inked, class: "name" });
    if (at % 2 === 0) stripes.push(box(0, from, width, height));
    nodes.push(
      lines.map(name),
      stroked(bar, colour(series.index), { class: "intervals", "stroke-width": 1.5 }),
      (flagAt(point) || !isGap(point)) && marks(series.index, flagAt(point), [[place, y]]),
      caption(width - 4, y + 4, "end", quantity(point.y, chart.y.unit), inked),
    );
    const value = isGap(point) ? "" : `${chart.y.label}: ${estimate(point, chart.y.unit)}`;
    const told = () => [names[at], value, series.name, ...remarksOf(caseOf(point))];
    targets.push({ x: place, y, area: [0, from, width, bottom], row: at, lines: told });
  }
  const axis = axisAcross(scale, { left, right, top, bottom, width });
  const guide = ({ name, y }) => [
    dashed(`M${px(x(y))} ${top}V${bottom}`),
    caption(Math.max(x(y), textWidth(name) / 2), 13, "middle", name),
  ];
  const shade = shape("path", { d: stripes.join(""), fill: "var(--ink)", "fill-opacity": 0.04 });
  return { height: axis.height, targets, nodes: [shade, axis.nodes, guides.map(guide), nodes] };
}

/**
 * @param {string} id
 * @param {import("./data.js").Chart} chart
 * @param {import("./chart.js").Series[]} passing
 */
export function intervalCards(id, chart, passing) {
  const kept = passing.map((each) => ({
    ...each,
    index: verdictColours[each.index] ?? each.index,
  }));
  const keys = [
    ...kept.map((series) => seriesKey({ ...series, flags: [] }, false)),
    ...flagKeys(kept.flatMap((series) => series.flags)),
  ];
  const body = el("div");
  const redraw = () => {
    const off = switchedOff(id);
    const rows = kept
      .filter((series) => !off.has(series.name))
      .flatMap((series) => series.points.map((point) => ({ point, series })))
      .sort((a, b) => (a.point.rank ?? 0) - (b.point.rank ?? 0));
    const values = rows.flatMap(({ point }) => [point.y, point.low, point.high]);
    const scale = numberScale([...values, ...(chart.guides ?? []).map(({ y }) => y)], chart.y);
    const card = (own, at) => {
      const part = `rows ${at * rowsInPlot + 1} to ${at * rowsInPlot + own.length} of ${rows.length}`;
      const several = own.length < rows.length;
      const title = several ? `${chart.title}, ${part}` : chart.title;
      const draw = (width) => drawRows(chart, own, scale, several, width);
      return plotCard({ id, title, keys, draw, sharesLegend: true });
    };
    const list = { id, size: 3, noun: "plots", list: el("div", { class: "stack" }) };
    fill(
      body,
      rows.length
        ? paged(list, chunks(rows, rowsInPlot), card)
        : nothing("Every series is switched off. The legend switches them on again."),
    );
  };
  redraw();
  return el(
    "div",
    { class: "forest" },
    legend(id, keys, redraw),
    body,
    chart.notes?.map((text) => note(text)),
  );
}

/* )tare" /**/
