/* *\
/ R"tare( */
// A roofline for each pair of peaks that cases ran against.

import { chartCard, keptSeries } from "./chart.js";
import { data, figureOf } from "./data.js";
import { distinct, el, groupBy } from "./dom.js";
import { paged } from "./paging.js";
import { quantity } from "./units.js";

const mostNamed = 16;

/** @param {import("./data.js").Case} each */
const onRoofline = (each) =>
  [
    each.roof?.bandwidth,
    each.roof?.compute,
    each.work?.[0],
    each.work?.[1],
    figureOf(each, data.kernel)[0],
  ].every((value) => value > 0);

/** @param {import("./data.js").Case[]} cases @returns {import("./data.js").Chart} */
function rooflineOf(cases) {
  const { bandwidth, compute, arithmetic } = cases[0].roof;
  const peak = (value, unit) => quantity(value, unit, { padded: false });
  const named = distinct(cases.map((each) => each.workload)).length <= mostNamed;
  const pointOf = (each) => {
    const [bytes, flops] = each.work;
    return { x: flops / bytes, y: flops / figureOf(each, data.kernel)[0], case: each.index };
  };
  const groups = groupBy(cases, (each) => (named ? each.workload : "every workload"));
  return {
    title: `Against ${peak(bandwidth, "B/s")} of DRAM and ${peak(compute, "FLOP/s")} in ${arithmetic}`,
    style: "points",
    x: { label: "FLOP per byte", unit: "", log: true },
    y: { label: "compute", unit: "FLOP/s", log: true },
    series: [...groups].map(([name, own]) => ({ name, points: own.map(pointOf) })),
    guides: [{ name: "peak", y: compute, slope: bandwidth }],
  };
}

/** @param {import("./filter.js").Filter} filter */
export function rooflines(filter) {
  const roofs = groupBy(data.cases.filter(onRoofline), (each) => JSON.stringify(each.roof));
  const kept = [...roofs.values()]
    .map(rooflineOf)
    .map((chart, at) => ({ id: `roofline${at}`, chart, series: keptSeries(chart, filter) }))
    .filter(({ series }) => series.length);
  const list = { id: "rooflines", size: 4, noun: "plots", list: el("div", { class: "grid" }) };
  return kept.length && paged(list, kept, ({ id, chart, series }) => chartCard(id, chart, series));
}

/* )tare" /**/
