// The steps that join the shards' chunks into the answer file, and their tallies into the report. A Map copies the
// file's parts within the store, between a step that lists them and one that puts the file in place.
import { randomUUID } from "node:crypto";
import { joinResults } from "../../batch/tally.ts";
import type { Summary } from "../../batch/types.ts";
import type { Slice } from "../../stores/store.ts";
import { answerOptions, openAnswers } from "../draft.ts";
import { inspect, newestJob } from "../inspect.ts";
import type { Job } from "../job.ts";
import { answerKey } from "../keys.ts";
import { readJson, writeJson } from "../objects.ts";
import { publish } from "../publish.ts";
import { hasAnswers } from "../report.ts";
import type { Execution, Service } from "../service.ts";
import { mapSideBySide } from "../task-group.ts";
import { finishedKey, type Listed, listFor, readAll, type ShardWork, summaryKey, windUp } from "./scratch.ts";

/** Parts may be 5 GiB, but smaller ones are copied side by side, and well within the socket timeout. */
export const PART_BYTES = 64 * 2 ** 20;
/** S3 takes 10,000. This leaves room for one more at each end of a chunk. */
const MOST_WHOLE_PARTS = 5000;
export const PARTS_A_COPIER = 16;
const FEWEST_COPIERS = 8;

type Chunk = ShardWork["chunks"][number];

export interface Part {
  /** From 1. */
  number: number;
  slices: Slice[];
}

/** The answer file while its parts are copied. */
export interface Copying {
  upload: string;
  parts: number;
}

export interface AssembleOrder {
  execution: Execution;
  shards: number;
}

interface Finished {
  job: Job;
  summary: Summary;
  chunks: Chunk[];
}

/** Lists the parts to copy. An answer file of one part is joined here, and the execution ends. */
export async function assemble(
  service: Service,
  order: AssembleOrder,
  deadline = Infinity,
): Promise<Listed<{ copying: Copying }>> {
  const { execution } = order;
  const { output } = service.buckets;
  const unfinished = await unfinishedJob(service, execution);
  const finished = unfinished && (await readFinished(service, order, unfinished));
  if (!finished) return windUp(service, execution, deadline);
  const { job, summary, chunks } = finished;
  const parts = output.parts && hasAnswers(summary) ? partsOf(chunks, output.parts.smallestBytes) : [];
  if (!output.parts || !summary.output || parts.length <= 1) {
    await joinHere(service, finished, execution);
    return windUp(service, execution, deadline);
  }
  await writeJson(output, summaryKey(execution), summary);
  const upload = await output.parts.begin(answerKey(job.name), answerOptions(job, summary.output));
  const each = Math.min(Math.ceil(parts.length / FEWEST_COPIERS), PARTS_A_COPIER);
  const items = Array.from({ length: Math.ceil(parts.length / each) }, (_, index) =>
    parts.slice(index * each, (index + 1) * each),
  );
  // A try that is thought dead may still write its list, which need not be the same.
  const listed = await listFor(output, execution, `parts-${randomUUID()}`, items);
  return { ...listed, copying: { upload, parts: parts.length } };
}

export async function copy(
  { buckets }: Service,
  { execution, copying, item }: { execution: Execution; copying: Copying; item: Part[] },
): Promise<void> {
  if ((await newestJob(buckets, execution.name))?.id !== execution.job) return;
  await mapSideBySide(item, PARTS_A_COPIER, async ({ number, slices }) =>
    buckets.output.parts?.put(answerKey(execution.name), copying.upload, number, slices),
  );
}

/** Puts the answer file in place, and writes the report. */
export async function finish(
  service: Service,
  order: AssembleOrder & { copying: Copying },
  deadline = Infinity,
): Promise<void> {
  const { execution, copying } = order;
  const { output } = service.buckets;
  const { parts } = output;
  const key = answerKey(execution.name);
  const [job, { value: summary }, answers] = await Promise.all([
    unfinishedJob(service, execution),
    readJson<Summary>(output, summaryKey(execution)),
    parts?.open(key, copying.upload, copying.parts),
  ]);
  if (job && summary && answers) await publish(service, job, summary, execution.startedAt, answers);
  else if (job) {
    // An earlier try has used the parts up and then failed, or the input was away while they were copied.
    const finished = await readFinished(service, order, job);
    if (finished) await joinHere(service, finished, execution);
  }
  await parts?.abort(key, copying.upload);
  await windUp(service, execution, deadline);
}

/** Nothing if the job has been replaced or finished. */
async function unfinishedJob({ buckets }: Service, execution: Execution): Promise<Job | undefined> {
  const { job, current } = await inspect(buckets, execution.name);
  return job?.id === execution.job && !current ? job : undefined;
}

async function readFinished(
  service: Service,
  { execution, shards }: AssembleOrder,
  job: Job,
): Promise<Finished | undefined> {
  const works = await readAll<ShardWork>(service.buckets.output, shards, (index) => finishedKey(execution, index));
  // An earlier try has wound up, and an older job has spoilt its answer file since. The last look mends it.
  if (!works) return undefined;
  const summary = works.map(({ result }) => result).reduce((whole, result) => joinResults(whole, result)) as Summary;
  return { job, summary, chunks: works.flatMap(({ chunks }) => chunks) };
}

async function joinHere(service: Service, { job, summary, chunks }: Finished, { startedAt }: Execution): Promise<void> {
  if (!hasAnswers(summary) || !summary.output) return publish(service, job, summary, startedAt);
  const answers = openAnswers(service, job, answerKey(job.name), summary.output);
  try {
    for (const chunk of chunks) await answers.append(chunk);
    await publish(service, job, summary, startedAt, answers);
  } finally {
    await answers.abort();
  }
}

/** Every part but the last has at least `smallestBytes`, and as many as possible are one slice, which can be copied. */
export function partsOf(chunks: Chunk[], smallestBytes: number): Part[] {
  const total = chunks.reduce((sum, { size }) => sum + size, 0);
  const partBytes = Math.max(PART_BYTES, Math.ceil(total / MOST_WHOLE_PARTS));
  const parts: Part[] = [];
  let missing = 0;
  for (const chunk of chunks) {
    for (let start = 0; start < chunk.size; ) {
      const left = chunk.size - start;
      const wanted = missing > 0 ? missing : left < partBytes + smallestBytes ? left : partBytes;
      const length = Math.min(wanted, left);
      if (missing <= 0) {
        parts.push({ number: parts.length + 1, slices: [] });
        missing = smallestBytes;
      }
      parts[parts.length - 1].slices.push({ ...chunk, start, end: start + length });
      missing -= length;
      start += length;
    }
  }
  return parts;
}
