// Tooltips, legends and saving, by pointer and by keyboard.

import assert from "node:assert/strict";
import {
  cardTitled,
  choose,
  count,
  explorerSettings,
  middleOf,
  pageTest,
  pointAt,
  saved,
  svgContent,
  texts,
  tooltip,
} from "./browser.js";
import { report, troubled } from "./runs.js";

pageTest("the tooltip stands at the pointer, and leaves with it", async (open) => {
  const page = await open(report(troubled));
  const [x, y] = await middleOf(page.locator('#explore .plot [data-flag="not verified"]'));
  await page.mouse.move(x + 3, y + 2);
  assert.deepEqual((await tooltip(page)).split("\n").slice(0, 3), [
    "saxpy n=5 [standard]",
    "n: 5",
    "kernel time: 50.0 µs (49.98 µs to 50.03 µs)",
  ]);
  const { x: left, y: top, width, height } = await page.locator("#tooltip").boundingBox();
  assert.ok(x > left - 30 && x < left + width + 30 && y > top - 30 && y < top + height + 30);
  await page.mouse.move(2, 2);
  assert.equal(await tooltip(page), "");
});

pageTest("the legend switches series off, and the scale follows", async (open) => {
  const page = await open(report("modes"));
  const card = cardTitled(page, "samples", "saxpy");
  const key = (name) => card.getByRole("button", { name, exact: true });
  const ticks = await texts(card, ".tick.x");
  assert.equal(await count(card, ".series"), 5);
  await key("async").click();
  assert.equal(await count(card, ".series"), 4);
  assert.notDeepEqual(await texts(card, ".tick.x"), ticks);
  await key("pinned").dblclick();
  assert.deepEqual(await texts(card, '[aria-pressed="true"]'), ["pinned"]);
  await key("pinned").click();
  assert.match(await card.innerText(), /Every series is switched off/);
  await key("bounce").click();
  await key("bounce").dblclick();
  assert.equal(await count(card, ".series"), 5);
});

pageTest("distributions are overlaid on one scale, or drawn apart", async (open) => {
  const page = await open(report("modes"));
  const card = cardTitled(page, "samples", "saxpy");
  const [standard, async] = await Promise.all(
    [0, 1].map((at) => card.locator(".series").nth(at).boundingBox()),
  );
  assert.ok(async.x + async.width < standard.x);
  assert.match(
    await pointAt(page, card.locator(".series").nth(1)),
    /\[async\]\n\d+ of \d+ samples/,
  );
  await choose(page, "overlay", "nothing");
  assert.equal(await count(page, "#samples .series"), await count(page, "#samples figure"));
});

pageTest("a saved SVG stands alone, with its title, legend and card", async (open) => {
  const page = await open(report("modes"));
  await page.emulateMedia({ colorScheme: "dark" });
  const card = page.locator("#explore figure");
  await card.getByRole("button", { name: "bounce" }).click();
  const { name, bytes } = await saved(page, card, "SVG");
  const content = await svgContent(page, bytes);
  assert.match(name, /^all-workloads-.*\.svg$/);
  assert.deepEqual(content.kinds, ["g", "path", "rect", "svg", "text", "title"]);
  assert.equal(content.texts[0], await card.locator("h3").innerText());
  assert.match(content.texts[1], /NVIDIA H200/);
  assert.ok(content.texts.includes("pooled") && !content.texts.includes("bounce"));
  assert.doesNotMatch(String(bytes), /var\(|NaN|=""/);
  assert.match(String(bytes), /<rect [^>]*fill="#ffffff".*fill="#0072b2"/s);
});

pageTest("a saved PNG has the plot's colours", async (open) => {
  const page = await open(report("modes"));
  const { name, bytes } = await saved(page, cardTitled(page, "life-cycle", "saxpy"), "PNG");
  assert.match(name, /^saxpy.*\.png$/);
  const seen = await page.evaluate(async (base64) => {
    const image = new Image();
    image.src = `data:image/png;base64,${base64}`;
    await image.decode();
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const pixels = new Uint32Array(
      canvas.getImageData(0, 0, image.width, image.height).data.buffer,
    );
    return {
      width: image.width,
      corner: pixels[0],
      blue: pixels.filter((each) => each === 0xffb27200).length,
    };
  }, bytes.toString("base64"));
  assert.deepEqual([seen.width, seen.corner], [1600, 0xffffffff]);
  assert.ok(seen.blue > 10_000, `${seen.blue} pixels of allocate`);
});

pageTest("the keyboard reaches and works every kind of control", async (open) => {
  const page = await open(report(troubled));
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const tabTo = async (selector) => {
    for (let presses = 0; !(await count(page, `${selector}:focus`)); ++presses) {
      assert.ok(presses < 20, `Tab does not reach ${selector}`);
      await press("Tab");
    }
  };
  await tabTo('a[href="#at=explore"]');
  await press("Enter");
  await tabTo('select[name="explore.y"]');
  await press("ArrowDown");
  assert.notEqual((await explorerSettings(page)).figure, "kernel time");
  await press("ArrowUp");
  assert.equal((await explorerSettings(page)).figure, "kernel time");

  await tabTo("#explore .save button");
  const [download] = await Promise.all([page.waitForEvent("download"), press("Enter")]);
  assert.match(download.suggestedFilename(), /\.svg$/);
  await tabTo("#explore .legend button");
  await press("Space");
  assert.equal(await count(page, "#explore .series"), 1);
  await press("Enter");

  await tabTo("#explore .plot svg");
  assert.match(await tooltip(page), /^saxpy n=1 \[standard\]/);
  await press("ArrowRight", "ArrowRight");
  assert.match(await tooltip(page), /^saxpy n=3 \[standard\].*wrong at element 7/s);
  await press("ArrowDown");
  assert.match(await tooltip(page), /^saxpy n=3 \[pinned\]/);
  await press("Escape");
  assert.equal(await tooltip(page), "");
});
