// Saved and invented runs, and the pages that $TARE makes of them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const folder = mkdtempSync(join(tmpdir(), "tare-page-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

let files = 0;
const newFile = (ending) => join(folder, `${++files}.${ending}`);

const examples = fileURLToPath(new URL("../../docs/example/", import.meta.url));

export const savedNames = readdirSync(examples)
  .filter((name) => name.endsWith(".json"))
  .map((name) => name.slice(0, -".json".length));

const savedRun = (name) => JSON.parse(readFileSync(`${examples}${name}.json`, "utf8"));

/** @param {string | object} run  The name of a saved run, or a run. */
function fileOf(run) {
  if (typeof run === "string") return `${examples}${run}.json`;
  const file = newFile("json");
  writeFileSync(file, JSON.stringify(run));
  return file;
}

function pageBy(words, status) {
  const page = newFile("html");
  const done = spawnSync(process.env.TARE, [...words, "--format", "html", "-o", page]);
  assert.equal(done.status, status, String(done.error ?? done.stderr));
  return page;
}

const reports = new Map();

/** The file of a run's page. */
export function report(run) {
  if (!reports.has(run)) reports.set(run, pageBy(["report", fileOf(run)], 0));
  return reports.get(run);
}

/** The page of a comparison that fails. */
export const regression = (before, after) => pageBy(["compare", fileOf(before), fileOf(after)], 1);

/** A case that is ok. Its 21 samples lie within `width` of `time`. */
export function measured({ time = 1e-4, cycle, width = 0.001, ...changes } = {}) {
  const samples = Array.from({ length: 21 }, (_, at) => time * (1 + (width * (at - 10)) / 10));
  const shares = {
    allocate: 0.01,
    fill: 0.18,
    to_device: 0.4,
    kernel: 0.1,
    to_host: 0.3,
    free: 0.01,
  };
  const phases = Object.entries(shares).map(([name, share]) => [name, share * cycle]);
  return {
    workload: "saxpy",
    memory: "standard",
    timer: "activity",
    device: "GPU-1",
    axes: { n: 1024 },
    status: "ok",
    verified: true,
    kernel: {
      median: time,
      low: samples[5],
      high: samples[15],
      samples,
      stop: "precise",
      cache: "cold",
      sm_clock_hz: 1.98e9,
    },
    phases:
      cycle === undefined ? null : { ...Object.fromEntries(phases), total: cycle, totals: [cycle] },
    work: { bytes: 12288, flops: 2048 },
    peak_bytes_per_second: 3e12,
    peak_flops: 6e13,
    ...changes,
  };
}

export const stopped = (status, reason, changes) =>
  measured({ status, reason, verified: false, kernel: null, ...changes });

export function runOf(cases, context = {}) {
  const devices = [{ name: "Card A", uuid: "GPU-1", sm_clock_hz: 1.98e9 }];
  return { format: 1, context: { host: "one", devices, ...context }, cases };
}

/** Times that rise with n, of which one failed, one was skipped and one is not verified. */
export const troubled = runOf([
  ...[1, 2, 3, 4, 5, 6].map((n) =>
    n === 3
      ? stopped("failed", "wrong at element 7", { axes: { n }, step: "check" })
      : measured({ axes: { n }, time: n * 1e-5, cycle: n * 1e-3, verified: n !== 5 }),
  ),
  ...[1, 2, 3, 4, 5, 6].map((n) =>
    n === 6
      ? stopped("skipped", "no room", { axes: { n }, memory: "pinned" })
      : measured({ axes: { n }, time: n * 2e-5, cycle: n * 2e-3, memory: "pinned" }),
  ),
]);

/** The saved modes study, with a slower gemv under two policies and a faster saxpy under one. */
export const slowed = savedRun("modes");
for (const { workload, memory, kernel } of slowed.cases) {
  const factor =
    { "gemv pinned": 1.2, "gemv bounce": 1.5, "saxpy async": 0.8 }[`${workload} ${memory}`] ?? 1;
  for (const key of ["median", "low", "high"]) kernel[key] *= factor;
  kernel.samples = kernel.samples.map((sample) => sample * factor);
}
