// What went wrong in a run shows, and no figure suggests what the run did not find.

import assert from "node:assert/strict";
import {
  cardTitled,
  choose,
  count,
  explorerSettings,
  filterBy,
  pageTest,
  pointAt,
  texts,
} from "./browser.js";
import { measured, report, runOf, troubled } from "./runs.js";

/** How many points each unbroken stretch of a line joins. */
const stretches = async (line) =>
  (await line.getAttribute("d"))
    .split("M")
    .slice(1)
    .map((part) => part.split("L").length);

pageTest("failed, skipped and unverified cases are marked, and say why", async (open) => {
  const page = await open(report(troubled));
  const plot = page.locator("#explore figure");
  assert.deepEqual(await texts(plot, ".legend > span"), ["failed", "not verified", "skipped"]);
  const marked = (flag) => plot.locator(`.plot [data-flag="${flag}"]`);
  assert.match(await pointAt(page, marked("failed")), /n=3 \[standard\].*wrong at element 7/s);
  assert.match(await pointAt(page, marked("skipped")), /n=6 \[pinned\].*skipped.*no room/s);
  assert.match(await pointAt(page, marked("not verified")), /n=5 \[standard\].*not verified/s);

  assert.match(await cardTitled(page, "life-cycle", "n=3").innerText(), /wrong at element 7/);
  const unverified = cardTitled(page, "life-cycle", "n=5");
  assert.match(await unverified.innerText(), /standard \(not verified\)/);
  assert.equal(await count(unverified, '.bar[data-flag="not verified"]'), 6);
  assert.deepEqual(await texts(cardTitled(page, "samples", "n=5"), ".legend > *"), [
    "standard (not verified)",
    "pinned",
  ]);
  assert.equal(await count(page, '#roofline .plot [data-flag="not verified"]'), 1);
});

pageTest("a line breaks at a gap, even one that the filter hides", async (open) => {
  const page = await open(report(troubled));
  const line = page.locator("#explore .line").first();
  assert.deepEqual(await stretches(line), [2, 3]);
  await filterBy(page, "ok");
  assert.equal(await count(page, '#explore [data-flag="failed"]'), 0);
  assert.deepEqual(await stretches(line), [2, 3]);
});

pageTest("a run that fell back to the CPU looks like no other", async (open) => {
  const onHost = (n) =>
    measured({
      axes: { n },
      cycle: 1e-3,
      memory: "host",
      on_host: true,
      timer: "wall",
      device: "",
      verified: false,
    });
  const page = await open(
    report(runOf([onHost(1), onHost(2)], { devices: [], fallback: "no driver" })),
  );
  const warning = page.locator(".warning").first();
  assert.match(await warning.innerText(), /no GPU.*CPU/s);
  const look = await warning.evaluate((node) => ({
    top: node.getBoundingClientRect().top,
    paper: getComputedStyle(node).backgroundColor,
  }));
  assert.ok(look.top < 200);
  assert.notEqual(look.paper, "rgba(0, 0, 0, 0)");
  assert.deepEqual(await texts(page, "#explore .legend button"), ["saxpy (CPU)"]);
  assert.match(await page.locator("#life-cycle figure").first().innerText(), /host \(CPU\)/);
  assert.match(await pointAt(page, page.locator("#life-cycle .bar").first()), /CPU/);
});

pageTest("where the work changes a rate is plotted, and a time says so", async (open) => {
  const sized = (n, bytes) => measured({ axes: { n }, time: 1e-4 / n, work: { bytes } });
  let page = await open(report(runOf([sized(1, 1e8), sized(2, 1e7)])));
  assert.equal((await explorerSettings(page)).figure, "bandwidth");
  assert.deepEqual(await texts(page, "#explore .note"), []);
  await choose(page, "figure", "kernel time");
  assert.match(await page.locator("#explore .note").innerText(), /The work changes with n/);

  page = await open(report(runOf([sized(1, 1e8), sized(2, 1e8)])));
  assert.equal((await explorerSettings(page)).figure, "kernel time");
  assert.deepEqual(await texts(page, "#explore .note"), []);
});

pageTest("a choice with no data says so", async (open) => {
  const page = await open(report("cache"));
  await choose(page, "workload", "cache");
  await choose(page, "against", "type");
  await choose(page, "step", "2");
  await choose(page, "clamp", "512");
  assert.match(
    await page.locator("#explore .card").innerText(),
    /^No data: no case is cache.*step=2.*clamp=512/,
  );

  const some = (k, values) => [1, 2].map((n) => measured({ axes: { n, k }, values }));
  await open(report(runOf([...some("a", { hits: 1 }), ...some("b", {})])));
  await choose(page, "figure", "hits");
  assert.deepEqual(await texts(page, "#explore .legend > *"), ["k=a", "k=b (no data)"]);
  await choose(page, "k", "b");
  assert.equal(
    await page.locator("#explore .card").innerText(),
    "No data: hits was not measured for saxpy k=b.",
  );
});

pageTest("a log axis says so, and gives way to a zero", async (open) => {
  const sweep = [1, 32, 1024].map((n) =>
    measured({ axes: { n }, time: n * 1e-6, values: { misses: n - 1 } }),
  );
  const page = await open(report(runOf(sweep)));
  const logarithmic = () =>
    page.locator("#explore svg text", { hasText: "(log scale)" }).allTextContents();
  assert.deepEqual(await logarithmic(), ["kernel time (log scale)", "n (log scale)"]);
  await choose(page, "scale", "linear");
  assert.deepEqual(await logarithmic(), ["n (log scale)"]);
  await choose(page, "scale", "log");
  await choose(page, "figure", "misses");
  assert.deepEqual(await logarithmic(), ["n (log scale)"]);
  assert.match(await page.locator("#explore .note").innerText(), /the scale is linear/);
});

pageTest("the costliest GPU region looks it in the call tree", async (open) => {
  const page = await open(report("sedov"));
  const row = page.locator("#call-tree tr", { hasText: "all cycles" });
  assert.deepEqual(await texts(row, ".share"), ["0.1%", "100.0%"]);
  const bars = await row
    .locator(".share")
    .evaluateAll((cells) => cells.map((cell) => getComputedStyle(cell).backgroundSize));
  assert.deepEqual(bars, ["0.1% 70%", "100% 70%"]);
  assert.ok(await page.getByText("GPU: tare::sedov::cycles_kernel").first().isVisible());
});

pageTest("life cycles are drawn to scale, with a set-up apart", async (open) => {
  const page = await open(report("modes"));
  const card = cardTitled(page, "life-cycle", "saxpy");
  const boxes = (selector) =>
    card
      .locator(selector)
      .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
  const [phases, [setup]] = [await boxes(".plot .bar"), await boxes(".plot .setup")];
  const [standard, , pinned, pooled] = [0, 1, 2, 3].map(
    (row) => phases[6 * row + 5].right - phases[0].left,
  );
  assert.equal((pinned / standard).toFixed(2), "2.06");
  assert.ok(setup.left > phases[0].left + pooled && setup.right > phases[0].left + standard);
  assert.match(
    await pointAt(page, card.locator(".plot .setup").first()),
    /\[pooled\].*with the set-up: 52\.6 ms/s,
  );
});
