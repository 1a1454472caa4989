// On paper, on a phone and in the dark.

import assert from "node:assert/strict";
import { inflateSync } from "node:zlib";
import { count, middleOf, pageTest, phone, settled, texts, tooltip } from "./browser.js";
import { measured, regression, report, runOf, savedNames, slowed, troubled } from "./runs.js";

/** Lays the page out as printing does, for A4 less its margins. */
async function asPrinted(page) {
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  await page.emulateMedia({ media: "print" });
  await page.setViewportSize({ width: 703, height: 1000 });
}

/** The texts of those `selector` that pass an edge of the window, or of the plot that they are in. */
const cutOff = (page, selector) =>
  page.$$eval(selector, (nodes) =>
    nodes
      .filter((node) => {
        const own = node.getBoundingClientRect();
        const { left, right } = (
          node.closest("figure") ?? document.documentElement
        ).getBoundingClientRect();
        return own.width > 0 && (own.left < left - 2 || own.right > right + 2);
      })
      .map((node) => node.textContent),
  );

const drawingOf = (pdf) =>
  [...pdf.toString("latin1").matchAll(/FlateDecode[^>]*>> stream\n(.*?)\nendstream/gs)]
    .map(([, packed]) => inflateSync(Buffer.from(packed, "latin1")).toString("latin1"))
    .join("");

pageTest("a PDF has its bars in colour, and the page is then as it was", async (open) => {
  const page = await open(report("sedov"));
  await page.emulateMedia({ colorScheme: "dark" });
  const before = await page.locator("main").innerText();
  await page.evaluate(() =>
    addEventListener("beforeprint", () => {
      window.folded = document.querySelectorAll(
        'details:not([open]), [aria-expanded="false"]',
      ).length;
    }),
  );
  const drawing = drawingOf(await page.pdf({ format: "A4", printBackground: false }));
  const fills = [...drawing.matchAll(/(\S+ \S+ \S+) rg\n/g)].map(([, parts]) =>
    parts
      .split(" ")
      .map((part) =>
        Math.round(255 * part)
          .toString(16)
          .padStart(2, "0"),
      )
      .join(""),
  );
  // Phases are in the light theme's colours, and the call tree's bars are backgrounds.
  for (const phase of ["0072b2", "d55e00", "cc79a7"]) assert.ok(fills.includes(phase), phase);
  assert.match(drawing, /\/Pattern cs/i);
  assert.equal(await page.evaluate(() => window.folded), 0);
  await settled(page);
  assert.equal(await page.locator("main").innerText(), before);
});

pageTest("printing cuts nothing off", async (open) => {
  for (const name of ["sedov", "counters", "profile"]) {
    const page = await open(report(name));
    await asPrinted(page);
    assert.deepEqual(await cutOff(page, "main :is(th, td, text)"), [], name);
    assert.equal(await count(page, ".more"), 0);
    if (name === "sedov") assert.ok((await texts(page, "td")).includes("1.471826e-05"));
  }
});

pageTest("printing opens long lists up to a limit, and says what it leaves out", async (open) => {
  const sweep = Array.from({ length: 201 }, (_, n) =>
    measured({ axes: { n }, cycle: 1e-3, kernel: null }),
  );
  const page = await open(report(runOf(sweep)));
  assert.equal(await count(page, "#life-cycle figure"), 8);
  await asPrinted(page);
  assert.equal(await count(page, "#life-cycle figure"), 200);
  assert.match(await page.locator("#life-cycle .foot").innerText(), /200 of 201 plots are printed/);
});

pageTest(
  "every saved run and a comparison read at 390 px",
  async (open) => {
    for (const name of [...savedNames, "a comparison"]) {
      const file = savedNames.includes(name) ? report(name) : regression("modes", slowed);
      const page = await open(file, "#details=open");
      const seen = await page.evaluate(() => {
        const size = (text) =>
          Number.parseFloat(getComputedStyle(text).fontSize) *
          text.ownerSVGElement.getScreenCTM().a;
        const sizes = [...document.querySelectorAll(".plot text")].map(size);
        return { width: document.documentElement.scrollWidth, smallest: Math.min(99, ...sizes) };
      });
      assert.equal(seen.width, 390, name);
      assert.ok(seen.smallest >= 10.9, `${name} has text of ${seen.smallest} px`);
      assert.deepEqual(
        await cutOff(page, ".plot text, .share, select, button:not(td *)"),
        [],
        name,
      );
    }
  },
  phone,
);

pageTest(
  "a tap shows the tooltip inside the screen, and a tap elsewhere hides it",
  async (open) => {
    const page = await open(report(troubled));
    await page.touchscreen.tap(
      ...(await middleOf(page.locator('#explore .plot [data-flag="failed"]'))),
    );
    assert.match(await tooltip(page), /wrong at element 7/);
    assert.deepEqual(await cutOff(page, "#tooltip"), []);
    await page.locator("#explore h3").tap();
    assert.equal(await tooltip(page), "");
  },
  phone,
);

pageTest("text stands out in the light and in the dark", async (open) => {
  const page = await open(report(troubled));
  const lightness = (selector, property) =>
    page.$eval(
      selector,
      (node, name) => {
        const [red, green, blue] = getComputedStyle(node)[name].match(/\d+/g);
        return 0.3 * red + 0.6 * green + 0.1 * blue;
      },
      property,
    );
  const contrast = async () =>
    (await lightness("figure", "backgroundColor")) - (await lightness(".tick", "fill"));
  assert.ok((await contrast()) > 120);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.ok((await contrast()) < -120);
});
