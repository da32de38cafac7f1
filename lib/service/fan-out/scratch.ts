import type { Outline } from "../../batch/plan.ts";
import type { Cut, Interruption, Summary } from "../../batch/types.ts";
import type { Store } from "../../stores/store.ts";
import { finishedPrefix, leaseKey, scratchPrefix } from "../keys.ts";
import type { Lease } from "../lease.ts";
import { listAll, readJson, writeJson } from "../objects.ts";
import { lookAgain } from "../reconcile.ts";
import type { Execution, Service } from "../service.ts";
import { mapSideBySide } from "../task-group.ts";

export const FILES_AT_ONCE = 32;

/** What a step leaves for the Map that follows it. With no items, the execution is over. */
export type Listed<More = object> = { items: 0 } | ({ items: number; key: string; resultsPrefix: string } & More);

/** What a Map gives each of its workers. */
export interface ItemOrder<Item> {
  execution: Execution;
  outline: Outline;
  index: number;
  item: Item;
}

/**
 * What a shard has come to so far. A chunk gets a key of its own and never changes, so whichever of two racing workers
 * writes this last, it lists each of the shard's answers once.
 */
export interface ShardWork {
  chunks: { key: string; size: number }[];
  result: Summary | Interruption;
  /** Where to go on from, if the shard is not finished. */
  at?: Cut;
}

/** A state holds 256 KiB at most, so a Map reads its items from a file. */
export async function listFor(
  output: Store,
  { id }: Execution,
  name: string,
  items: unknown[],
): Promise<Listed & { key: string }> {
  const stem = `${scratchPrefix(id)}${name}`;
  await writeJson(output, `${stem}.json`, items);
  return { items: items.length, key: `${stem}.json`, resultsPrefix: `${stem}-results` };
}

export function scanKey({ id }: Execution, index: number): string {
  return `${scratchPrefix(id)}scans/${index}.json`;
}

export function chunkKey({ id }: Execution, index: number, token: string): string {
  return `${scratchPrefix(id)}chunks/${index}-${token}`;
}

export function pausedKey({ id }: Execution, index: number): string {
  return `${scratchPrefix(id)}paused/${index}.json`;
}

export function summaryKey({ id }: Execution): string {
  return `${scratchPrefix(id)}summary.json`;
}

export function finishedKey({ id }: Execution, index: number): string {
  return `${finishedPrefix(id)}${index}.json`;
}

/** What each of a Map's workers has left. Nothing if one is missing, which means that somebody has wound up. */
export async function readAll<Value>(
  output: Store,
  length: number,
  keyOf: (index: number) => string,
): Promise<Value[] | undefined> {
  const files = await mapSideBySide([...Array(length).keys()], FILES_AT_ONCE, (index) =>
    readJson<Value>(output, keyOf(index)),
  );
  const values = files.flatMap(({ value }) => value ?? []);
  return values.length === length ? values : undefined;
}

/** The last thing that an execution does, however it went. */
export async function windUp(service: Service, execution: Execution, deadline: number): Promise<{ items: 0 }> {
  const { output } = service.buckets;
  // Others leave a name alone while an execution holds its lease, so the last look must come after letting go.
  const { value: lease } = await readJson<Lease>(output, leaseKey(execution.name));
  if (lease?.execution === execution.id) await output.delete(leaseKey(execution.name));
  // The lists of chunks go first, so that a retry never finds one whose chunks are gone.
  for (const prefix of [finishedPrefix(execution.id), scratchPrefix(execution.id)]) {
    await output.deleteAll((await listAll(output, prefix)).map(({ key }) => key));
  }
  await lookAgain(service, execution.name, deadline);
  return { items: 0 };
}
