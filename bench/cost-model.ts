// Works out time and dollars on AWS from what the scale benchmark measured. docs/scale.md states the assumptions.
import { PART_BYTES, PARTS_A_COPIER } from "../lib/service/fan-out/assemble.ts";
import { MOST_SHARDS } from "../lib/service/fan-out/input.ts";
import { EXECUTION_SECONDS, LARGEST_SCAN_BYTES } from "../lib/service/fan-out/plan.ts";
import { FILES_AT_ONCE } from "../lib/service/fan-out/scratch.ts";
import { table } from "./measure.ts";

export const SERIAL_STEPS = ["plan", "link", "assemble", "finish"] as const;
export const SHARED_STEPS = ["scan", "work", "copy"] as const;
export type Step = (typeof SERIAL_STEPS | typeof SHARED_STEPS)[number];

/** Times are in seconds. */
export interface Measured {
  label: string;
  bytes: number;
  answerBytes: number;
  peakBytes: number;
  single: number;
  /** Each invocation of each step. */
  steps: Record<Step, number[]>;
  /** Of the input, by the steps that are not shared out. */
  serialBytes: number;
  /** Whether one scan must read all of it. */
  isScannedWhole: boolean;
}

const DOLLARS = { second: 0.0000133334 * (1769 / 1024), invocation: 2e-7, read: 4e-7, write: 5e-6, transition: 2.5e-5 };
/** Between one function and S3, with reading and writing added up, and for one part that S3 copies. */
const S3_BYTES_A_SECOND = 75e6;
const REQUEST_SECONDS = 0.03;
/** For one prefix, and all of an execution's files have one. */
const S3_REQUESTS_A_SECOND = { read: 5500, write: 3500 };
/** Lambda adds 1,000 instances of a function every 10 s, and a Map starts 100 of its standard children a second. */
const STARTS_A_SECOND = 100;
const OVERHEAD_SECONDS = { map: 5, item: 0.5, serialStep: 1 };
/** The service reads and writes in these. */
const WINDOW_BYTES = 8 * 2 ** 20;
const WORKERS = [5, 40, 1000];

interface Bill {
  seconds: number;
  dollars: number;
}

/** What one Map has to do, all of its items together. */
interface Load {
  items: number;
  seconds: number;
  reads: number;
  writes: number;
}

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export function printCostModel(batches: Measured[]): void {
  const row = table("model", "size", "shards", ...WORKERS.map((workers) => `${workers.toLocaleString("en")} workers`));
  for (const batch of batches) {
    const bytes = batch.bytes < 1e6 ? 1e8 : batch.isScannedWhole ? LARGEST_SCAN_BYTES : 100e9;
    const loads = loadsOf(batch, bytes);
    const bills = WORKERS.map((workers) => describe(estimate(loads, workers)));
    row(batch.label, `${bytes / 1e9} GB`, loads[1].items.toLocaleString("en"), ...bills);
  }
}

function loadsOf(measured: Measured, bytes: number): Load[] {
  const { steps } = measured;
  const scale = bytes / measured.bytes;
  const answerBytes = measured.answerBytes * scale;
  // The last of the measured items may be nearly empty, so this errs on the side of too many.
  const scaled = (step: Step): number => Math.min(Math.ceil(steps[step].length * scale), MOST_SHARDS);
  const ranges = steps.scan.length === 1 ? 1 : scaled("scan");
  const shards = scaled("work");
  const parts = Math.max(shards, Math.ceil(answerBytes / PART_BYTES));
  const copiers = Math.ceil(parts / PARTS_A_COPIER);
  return [
    {
      items: ranges,
      seconds: Math.max(sum(steps.scan) * scale, bytes / S3_BYTES_A_SECOND),
      reads: bytes / WINDOW_BYTES + 4 * ranges,
      writes: ranges,
    },
    {
      items: shards,
      seconds: Math.max(sum(steps.work) * scale, (bytes + answerBytes) / S3_BYTES_A_SECOND),
      reads: bytes / WINDOW_BYTES + 6 * shards,
      writes: answerBytes / WINDOW_BYTES + 4 * shards,
    },
    { items: copiers, seconds: answerBytes / PARTS_A_COPIER / S3_BYTES_A_SECOND, reads: parts, writes: parts },
  ];
}

function estimate(loads: Load[], workers: number): Bill {
  const [ranges, shards] = loads.map(({ items }) => items);
  // They read each scan and each shard's list. Removing those and the chunks is taken to last as long as reading them.
  const files = 2 * ranges + 3 * shards;
  const serial = SERIAL_STEPS.length * OVERHEAD_SECONDS.serialStep + (files / FILES_AT_ONCE) * REQUEST_SECONDS;
  const maps = loads.map((load) => estimateMap(load, workers));
  return {
    seconds: serial + sum(maps.map(({ seconds }) => seconds)),
    dollars: serial * DOLLARS.second + files * DOLLARS.read + sum(maps.map(({ dollars }) => dollars)),
  };
}

function estimateMap({ items, seconds, reads, writes }: Load, workers: number): Bill {
  const each = seconds / items + OVERHEAD_SECONDS.item;
  const inWaves = Math.min(items, workers) / STARTS_A_SECOND + Math.ceil(items / workers) * each;
  const atS3sLimit = Math.max(reads / S3_REQUESTS_A_SECOND.read, writes / S3_REQUESTS_A_SECOND.write);
  const ofItem = each * DOLLARS.second + DOLLARS.invocation + 4 * DOLLARS.transition;
  return {
    seconds: OVERHEAD_SECONDS.map + Math.max(inWaves, items / STARTS_A_SECOND, atS3sLimit),
    dollars: items * ofItem + reads * DOLLARS.read + writes * DOLLARS.write,
  };
}

function describe({ seconds, dollars }: Bill): string {
  if (seconds > EXECUTION_SECONDS) return "past the time limit";
  const rounded = (value: number): number => Number(value.toPrecision(2));
  return `${seconds < 120 ? `${rounded(seconds)} s` : `${rounded(seconds / 60)} min`}, $${dollars.toFixed(2)}`;
}
