// What each saved run, and a comparison, opens on.

import assert from "node:assert/strict";
import {
  cardTitled,
  choose,
  count,
  explorerSettings,
  filterBy,
  pageTest,
  phone,
  pointAt,
  texts,
} from "./browser.js";
import { measured, regression, report, runOf, savedNames, slowed } from "./runs.js";

const firstPlot = (page) => page.locator("main figure").first();

pageTest(
  "the cache study opens on the published sweep, whole even on a phone",
  async (open) => {
    const plot = firstPlot(await open(report("cache")));
    assert.deepEqual(await texts(plot, ".legend button"), ["int", "int2", "int4"]);
    assert.equal(await count(plot, ".tick.x"), 26);
    const lines = await plot
      .locator(".line")
      .evaluateAll((all) => all.map((line) => line.getAttribute("d").split("L").length));
    assert.deepEqual(lines, [26, 26, 26]);
  },
  phone,
);

pageTest("the cache curves mark their levels, and latency opens on latency", async (open) => {
  const page = await open(report("cache"));
  for (const title of ["Read bandwidth against", "Latency against"]) {
    const plot = cardTitled(page, "results", title);
    assert.equal(await count(plot, ".band"), 2);
    const levels = (await texts(plot, ".plot text")).filter((text) => text.includes(": "));
    assert.deepEqual(
      levels.map((text) => text.split(":")[0]),
      ["L1", "L2", "DRAM"],
    );
  }
  await choose(page, "workload", "latency");
  assert.match((await explorerSettings(page)).figure, /latency|nanoseconds/);
  await choose(page, "workload", "footprint");
  assert.equal((await explorerSettings(page)).figure, "bandwidth");
});

pageTest("the sort study opens on time a key against row length", async (open) => {
  const page = await open(report("sort"));
  assert.match(
    await pointAt(page, firstPlot(page).locator(".plot .marks")),
    /row_size: \d+\ntime a key: [\d.]+ ps\/key/,
  );
  assert.equal((await explorerSettings(page)).against, "row_size");
});

pageTest("a run with counters plots each in its unit", async (open) => {
  const page = await open(report("counters"));
  const read = async (figure) => {
    await choose(page, "figure", figure);
    return pointAt(page, page.locator("#explore .plot .marks").first());
  };
  assert.match(await read("DRAM traffic"), /\nDRAM traffic: [\d.]+ MiB/);
  assert.match(await read("L2 hits"), /\nL2 hits: \d\d\.\d%/);
});

pageTest("a profile opens on its findings, and on its costly GPU work", async (open) => {
  const page = await open(report("profile"));
  assert.equal((await texts(page, "h2"))[0], "Call tree");
  assert.doesNotMatch(await page.locator("#call-tree h3").innerText(), /verified/);
  const finding = await page
    .locator("#call-tree li", { hasText: "Allocation in a loop" })
    .boundingBox();
  assert.ok(finding.y < (await page.locator(".tree").boundingBox()).y);
  const lines = await texts(page, ".node");
  assert.ok(
    lines.includes("GPU: Memcpy DtoH") && lines.includes("GPU: tare::sedov::update_kernel"),
    String(lines),
  );

  await page.getByRole("link", { name: "Details" }).click();
  const launches = cardTitled(page, "details", "Launches");
  await launches.getByRole("button", { name: "Show more" }).click();
  assert.equal(await count(launches, "tbody tr"), 79);
});

pageTest("a run without a study opens on a plot too", async (open) => {
  const page = await open(report(runOf([1, 2].map((n) => measured({ axes: { n } })))));
  assert.deepEqual((await texts(page, "h2")).slice(0, 2), ["Explore", "Results"]);
});

pageTest(
  "a summary row stays under a filter, and says that it is of the whole run",
  async (open) => {
    const page = await open(report("modes"));
    await filterBy(page, "gemv");
    const table = page.locator("#results .card:has(table)").first();
    assert.deepEqual(await texts(table, "td:first-child"), ["gemv n=4096", "geometric mean"]);
    assert.match(await table.innerText(), /Of the whole run, unfiltered: “geometric mean”/);
  },
);

pageTest("a comparison shows ratios with their intervals, worst first", async (open) => {
  const page = await open(regression("modes", slowed));
  const plot = firstPlot(page);
  const [worst, next] = await texts(plot, ".name");
  assert.match(worst, /^gemv.*\[bounce\], kernel time/);
  assert.match(next, /^gemv.*\[pinned\], kernel time/);
  assert.match(
    await pointAt(page, plot.locator(".plot .marks").first()),
    /1\.50x \(1\.4\dx to 1\.5\dx\)\nslower/,
  );
  assert.equal(await count(plot, ".intervals"), 20);

  await page.getByRole("button", { name: "faster", exact: true }).dblclick();
  assert.deepEqual(await texts(page, "main .name"), [
    "saxpy n=2^24 repeats=100 [async], kernel time",
  ]);
  await page.getByRole("button", { name: "Reset" }).click();
  await filterBy(page, "gemv pinned");
  assert.equal(await count(page, "main .name"), 2);
});

pageTest("every figure of every saved run can be plotted, or says why not", async (open) => {
  for (const name of savedNames) {
    const page = await open(report(name));
    // Hundreds of choices, made inside the page to be quick.
    const blank = await page.evaluate(() => {
      const list = (key) => document.querySelector(`[name="explore.${key}"]`);
      const eachOf = (key, then) => {
        for (const { value } of [...(list(key)?.options ?? [])]) {
          list(key).value = value;
          list(key).dispatchEvent(new Event("change"));
          then();
        }
      };
      const found = [];
      const look = () => {
        const card = document.querySelector("#explore .card");
        const drawn = card.querySelector(".plot .marks") && !/NaN|undefined/.test(card.innerHTML);
        if (!drawn && !card.textContent.startsWith("No data: "))
          found.push(["workload", "y", "x"].map((key) => list(key).value));
      };
      eachOf("workload", () => {
        eachOf("y", look);
        eachOf("x", look);
      });
      return found;
    });
    assert.deepEqual(blank, [], name);
  }
});
