// The filter, and the address that keeps the view.

import assert from "node:assert/strict";
import {
  cardTitled,
  choose,
  count,
  explorerSettings,
  filterBy,
  pageTest,
  settled,
  texts,
} from "./browser.js";
import { measured, report, runOf, stopped } from "./runs.js";

const grid = runOf([
  ...["int", "int2", "long long"].flatMap((type) =>
    [1024, 10240, 2 ** 20].flatMap((n) =>
      ["standard", "pinned"].map((memory) => measured({ axes: { type, n }, memory })),
    ),
  ),
  stopped("failed", "it crashed", { workload: "Gemv" }),
]);

pageTest("the filter leaves a ratio as it is", async (open) => {
  const page = await open(report("modes"));
  await page.getByRole("searchbox").pressSequentially("saxpy pinned");
  await page.getByText("keeps 1 of 35 cases").waitFor();
  assert.deepEqual(await texts(page, "#life-cycle .ratio"), ["2.06x"]);
  assert.match(await page.locator("#life-cycle > .note").innerText(), /ratio is to standard/);
});

pageTest("the filter matches whole values", async (open) => {
  const page = await open(report(grid));
  const expected = {
    "type=int": 6,
    "INT int2": 12,
    'type="long long"': 6,
    "n=1024": 7,
    "2^20": 6,
    "n=1048576 n=2^10 pinned": 6,
    "saxpy type=int n=2^20 [pinned]": 1,
    "gemv saxpy": 19,
    failed: 1,
    "failed pinned": 0,
    sax: 0,
  };
  for (const [words, kept] of Object.entries(expected)) {
    await filterBy(page, words);
    assert.match(await page.locator("#tally").innerText(), new RegExp(`keeps ${kept} of 19 cases`));
  }
  assert.match(await page.locator("#tally").innerText(), /No case has the value “sax”. Try saxpy/);
  assert.equal(await count(page, "figure"), 0);
});

pageTest("the filter acts on a study's charts and tables, and moves no colour", async (open) => {
  const page = await open(report("cache"));
  const colourOf = () =>
    page
      .locator("#results .legend button", { hasText: "int4" })
      .first()
      .locator("path")
      .getAttribute("fill");
  const before = await colourOf();
  await filterBy(page, "type=int4 path=l2");
  assert.deepEqual([...new Set(await texts(page, "#results .legend button"))], ["int4"]);
  assert.equal(await colourOf(), before);
  const cells = await texts(page, "#results td");
  assert.ok(cells.includes("l2") && !cells.includes("texture"), String(cells));
  assert.match(await page.locator("#results > .note").last().innerText(), /The filter hides \d+/);
});

pageTest("the filter keeps the plots' settings", async (open) => {
  const page = await open(report(grid));
  await choose(page, "figure", "bandwidth");
  await choose(page, "against", "type");
  await choose(page, "n", "2^20");
  await page.locator("#explore .legend button", { hasText: "pinned" }).click();
  const settings = await explorerSettings(page);
  await filterBy(page, "int int2");
  assert.deepEqual(await explorerSettings(page), settings);
  assert.deepEqual(await texts(page, "#explore .tick.x"), ["int", "int2"]);
  assert.deepEqual(await texts(page, '#explore [aria-pressed="false"]'), ["pinned"]);
  await filterBy(page, "n=1024");
  assert.deepEqual(await explorerSettings(page), settings);
  assert.match(
    await page.locator("#explore .card").innerText(),
    /No data: no case that passes the filter/,
  );
});

pageTest("a link restores the view, and Reset undoes it", async (open) => {
  const page = await open(report("sedov"));
  const drawn = async () => [
    await page.locator("main").innerText(),
    await page.$$eval("main path", (all) => all.map((each) => each.getAttribute("d"))),
  ];
  const atFirst = await drawn();
  await filterBy(page, "n=30 n=64");
  await page.locator("#life-cycle .legend button", { hasText: "fill" }).click();
  await page.getByRole("button", { name: "all cycles" }).click();
  await choose(page, "figure", "life cycle");
  await choose(page, "overlay", "the cases of a workload");
  await page.getByRole("link", { name: "Details" }).click();
  await page.locator("#details table").first().waitFor();
  await page.getByRole("link", { name: "Explore" }).click();
  await settled(page);
  const [chosen, { hash }] = [await drawn(), new URL(page.url())];
  assert.notDeepEqual(chosen, atFirst);

  await open(report("sedov"), hash);
  await page.waitForFunction(() => document.activeElement.textContent === "Explore");
  assert.deepEqual(await drawn(), chosen);
  assert.equal(await page.getByRole("searchbox").inputValue(), "n=30 n=64");
  assert.ok((await page.locator("#explore").boundingBox()).y < 200);

  await page.getByRole("button", { name: "Reset" }).click();
  await settled(page);
  assert.deepEqual(await drawn(), atFirst);

  // Pasted over the address of an open page, a link loads nothing.
  await page.goto(new URL(hash, page.url()).href);
  await page.getByText("keeps 2 of 3 cases").waitFor();
  await settled(page);
  assert.deepEqual(await drawn(), chosen);
});

pageTest("a link from another run opens on what this run has", async (open) => {
  const hash =
    "#explore.workload=gone&explore.x=%ZZ&explore.y=constructor&samples.overlay=__proto__&cycles.shown=-1e9&at=%23%22";
  const page = await open(report("modes"));
  const settings = await explorerSettings(page);
  await open(report("modes"), hash);
  assert.deepEqual(await explorerSettings(page), settings);
  assert.ok(await cardTitled(page, "life-cycle", "saxpy").isVisible());
});
