// Very large runs, and names and figures that could trip a page up.

import assert from "node:assert/strict";
import {
  cardTitled,
  choose,
  count,
  filterBy,
  pageTest,
  pointAt,
  saved,
  svgContent,
  texts,
} from "./browser.js";
import { measured, report, runOf, stopped } from "./runs.js";

const markup = '=a,"b" </script><script>document.title="ran"</script><img src=x> & <!--';

pageTest("ten thousand cases draw few elements, and can be paged and filtered", async (open) => {
  const kernel = (time) => ({
    median: time,
    low: time * 0.99,
    high: time * 1.01,
    samples: [time, time * 1.01],
  });
  const cases = ["saxpy", "gemv"].flatMap((workload) =>
    Array.from({ length: 2500 }, (_, at) => at + 1).flatMap((n) =>
      Object.entries({ standard: 2e-3, pinned: 1e-3 }).map(([memory, cost]) =>
        measured({
          workload,
          memory,
          axes: { n, k: n % 2 },
          cycle: n * cost,
          kernel: kernel(n * 1e-6),
        }),
      ),
    ),
  );
  const page = await open(report(runOf(cases, { study: "modes" })));
  assert.ok((await count(page, "*")) < 5000);
  assert.equal(await count(page, "#results .plot .bar"), 0, "bars too thin to see");
  assert.deepEqual(await texts(page, "#explore .legend > *"), [
    "k=1 standard",
    "k=1 pinned",
    "k=0 standard",
    "k=0 pinned",
  ]);
  const intervals = await page.locator("#explore .intervals").first().getAttribute("d");
  assert.equal(intervals.split("M").length - 1, 1250);

  await page.locator("#life-cycle .more").click();
  assert.equal(await count(page, "#life-cycle figure"), 24);
  await choose(page, "against", "memory policy");
  assert.deepEqual(await texts(page, "#explore .tick.x"), ["standard", "pinned"]);
  await filterBy(page, "gemv n=2499");
  assert.deepEqual(await texts(page, "#samples h3"), ["gemv n=2499 k=1"]);
});

pageTest("names stay text, in the page and in a saved plot", async (open) => {
  const node = (name, depth, kind = "region") => ({ name, depth, kind, calls: 1, host: 1 });
  const tree = [
    node("run", 0, "root"),
    node(markup, 1),
    node("a", 2),
    node("b", 3),
    node("scale", 4, "kernel"),
  ];
  const named = { workload: markup, memory: markup, values: { [markup]: 1 } };
  const cases = [
    measured({ ...named, axes: { [markup]: markup }, cycle: 1, profile: { tree } }),
    measured({ ...named, axes: { [markup]: "\x1b[2J\uffff" } }),
    stopped("failed", markup, { workload: "other" }),
  ];
  const page = await open(
    report(runOf(cases, { study: markup, command: [markup], devices: [{ name: markup }] })),
    "#details=open",
  );
  assert.deepEqual([await count(page, "img"), await count(page, "script")], [0, 2]);
  assert.notEqual(await page.title(), "ran");
  assert.ok((await texts(page, "#call-tree h3"))[0].startsWith(`${markup} `));
  assert.ok((await texts(page, "#context dd")).includes(markup));
  assert.ok((await pointAt(page, page.locator("#life-cycle .bar").first())).includes(markup));

  const content = await svgContent(
    page,
    (await saved(page, page.locator("#explore figure"), "SVG")).bytes,
  );
  assert.deepEqual(content.kinds, ["g", "path", "rect", "svg", "text", "title"]);
  assert.ok(content.texts.includes(markup));

  const lines = () => texts(page, "#call-tree .node");
  assert.deepEqual(await lines(), ["run", markup, "a", "b"]);
  await page.getByRole("button", { name: /\bb$/ }).press("Enter");
  assert.deepEqual(await lines(), ["run", markup, "a", "b", "GPU: scale"]);
  await page.keyboard.press("Enter");
  assert.deepEqual(await lines(), ["run", markup, "a", "b"]);
});

pageTest("zeros, extremes, ragged axes and names from JavaScript are drawn", async (open) => {
  const odd = (axes, changes) => measured({ workload: "constructor", axes, ...changes });
  const page = await open(
    report(
      runOf([
        odd({ toString: 0 }, { time: 0, cycle: 0, values: { valueOf: -1e300, tiny: 1e-300 } }),
        odd({ toString: 1, kind: "a" }, { width: 0, values: { valueOf: 1e300, tiny: 0 } }),
        odd({ toString: -0.5, kind: 3 }, { values: { valueOf: null } }),
        odd({}, { kernel: null, cycle: 1 }),
      ]),
    ),
  );
  for (const axis of await texts(page, '[name="explore.x"] option')) {
    await choose(page, "against", axis);
    for (const figure of ["kernel time", "life cycle", "valueOf", "tiny"]) {
      await choose(page, "figure", figure);
      const drawn = await page.locator("#explore .card").innerHTML();
      assert.match(drawn, /class="marks"|No data/, `${figure} against ${axis}`);
      assert.doesNotMatch(drawn, /NaN|undefined|Infinity/, `${figure} against ${axis}`);
    }
  }
});

pageTest("a run in which nothing was measured says why", async (open) => {
  const page = await open(
    report(runOf([1, 2].map((n) => stopped("failed", "it crashed", { axes: { n } })))),
  );
  assert.match(await page.locator("body").innerText(), /it crashed/);
  assert.equal(await count(page, "#explore, #samples, #life-cycle"), 0);
});

pageTest("each arithmetic has its roofline", async (open) => {
  const product = (n, flops, arithmetic) =>
    measured({
      time: 1e-3,
      axes: { n },
      arithmetic_peaks: { tensor_bf16: 1.07e15 },
      work: { bytes: 1e9, flops, items: n * 1e8, arithmetic },
    });
  const cases = [
    product(1, 1e10),
    product(2, 797e9, "tensor_bf16"),
    product(3, 797e9),
    product(4, 1e10, "tensor_fp8"),
  ];
  const page = await open(report(runOf(cases)));
  assert.deepEqual(await texts(page, "#roofline h3"), [
    "Against 3 TB/s of DRAM and 60 TFLOP/s in FP32",
    "Against 3 TB/s of DRAM and 1.07 PFLOP/s in tensor BF16",
  ]);
  const mark = cardTitled(page, "roofline", "BF16").locator(".plot .marks");
  assert.match(await pointAt(page, mark), /n=2 .*FLOP per byte: 797\ncompute: 797 TFLOP\/s/s);
  assert.ok((await texts(page, "#explore option")).includes("throughput"));
});
