// The browser, and what a reader does in it. Every test also fails on an error in the page, on a
// request for anything but the page, and on NaN or the like in what is drawn.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

export const desktop = { viewport: { width: 1280, height: 800 } };
export const phone = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

/** Plots take their widths in the frame after they are made. */
export const settled = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

async function assertSound(page) {
  const drawn = await page.locator("main").innerHTML();
  assert.doesNotMatch(drawn, /.{0,80}(NaN|undefined|Infinity|\[object ).{0,80}/);
}

/** One tab for each kind of device, since a new one costs more than most tests. */
const tabs = new Map();

async function tabFor(device) {
  if (!tabs.has(device)) {
    const page = await browser.newPage(device);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => {
      const own = request.isNavigationRequest() || request.url().startsWith("blob:");
      if (!own) faults.push(`asked for ${request.url()}`);
    });
    tabs.set(device, { page, faults });
  }
  return tabs.get(device);
}

/**
 * @param {string} name
 * @param {(open: (file: string, hash?: string) => Promise<import("playwright-core").Page>) => Promise<void>} body
 */
export function pageTest(name, body, device = desktop) {
  test(name, async () => {
    const { page, faults } = await tabFor(device);
    let opened = false;
    const open = async (file, hash = "") => {
      if (opened) await assertSound(page);
      opened = true;
      // With only the hash changed, the page would not be loaded again.
      if (page.url().startsWith(pathToFileURL(file))) await page.goto("about:blank");
      await page.goto(pathToFileURL(file) + hash);
      await settled(page);
      return page;
    };
    try {
      await body(open);
      await assertSound(page);
    } finally {
      await page.emulateMedia({ media: null, colorScheme: "light" });
      await page.setViewportSize(device.viewport);
      assert.deepEqual(faults.splice(0), []);
    }
  });
}

export const texts = (within, selector) => within.locator(selector).allTextContents();

export const count = (within, selector) => within.locator(selector).count();

export const cardTitled = (page, section, title) =>
  page.locator(`#${section} .card`, { has: page.locator("h3", { hasText: title }) }).first();

export async function filterBy(page, words) {
  await page.locator("nav input").fill(words);
  await page.keyboard.press("Enter");
  await settled(page);
}

export const choose = (page, label, option) =>
  page.locator(`label > span:text-is("${label}") + select`).selectOption({ label: option });

/** What each list in the explorer shows, by its label. */
export const explorerSettings = (page) =>
  page.$$eval("#explore label", (labels) =>
    Object.fromEntries(
      labels.map((label) => [label.firstChild.textContent, label.control.selectedOptions[0].text]),
    ),
  );

/** The middle of something in a plot, once it is scrolled into the window. */
export const middleOf = (shape) =>
  shape.evaluate((node) => {
    node.closest("svg").scrollIntoView({ block: "center" });
    const { x, y, width, height } = node.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  });

export const tooltip = (page) => page.locator("#tooltip").innerText();

export async function pointAt(page, shape) {
  await page.mouse.move(...(await middleOf(shape)));
  return tooltip(page);
}

/** Presses the card's button for `format`. */
export async function saved(page, card, format) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    card.getByRole("button", { name: `Save as ${format}` }).click(),
  ]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

/** The texts and the kinds of element in an SVG file, which must be well formed. */
export const svgContent = (page, bytes) =>
  page.evaluate((text) => {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml");
    const all = (selector) => [...svg.querySelectorAll(selector)];
    const kinds = [...new Set(all("*").map((node) => node.localName))].sort();
    return { kinds, texts: all("text").map((node) => node.textContent) };
  }, String(bytes));
