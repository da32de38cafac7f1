// The helpers run on this thread, so that any seam can be forced. test/cli/jobs.test.ts has real ones.
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { Cutter } from "../../lib/batch/cutter.ts";
import { openBatch } from "../../lib/batch/open.ts";
import { helperHere } from "../../lib/batch/threads/helper.ts";
import { shareBatch } from "../../lib/batch/threads/share.ts";
import type { Cut } from "../../lib/batch/types.ts";
import { HEAD_BYTES } from "../../lib/io/peek.ts";
import { AWKWARD_BATCHES } from "../support/awkward-batches.ts";
import { answer, inChunks } from "../support/batch.ts";
import { mixedBatch, SMALL } from "../support/batches.ts";
import { seeded } from "../support/random.ts";
import { IS_THOROUGH } from "../support/slow.ts";

const STEP = IS_THOROUGH ? 1 : 5;

/** By default helpers are worth calling at the first pause. Their first shards are then of one scenario or two. */
async function shared(source, options = {}, { most = 2, shouldStop = undefined, ...threads } = {}) {
  const written = [];
  const seen = { helpers: 0, shards: 0, scenarios: 0, jobs: 0 };
  const write = (bytes) => void written.push(Buffer.from(bytes));
  const start = (listener) => {
    seen.helpers++;
    const obey = helperHere({
      readAt: threads.readAt,
      write: threads.helperWrite ?? write,
      tell(news) {
        if (news.result) seen.shards++;
        seen.scenarios += news.result?.scenarios ?? 0;
        setImmediate(() => listener.tell(news));
      },
    });
    let last: Promise<void> | undefined;
    const order = (given) => {
      if (given.job) seen.jobs++;
      last = obey(given).catch(listener.fail);
    };
    return { order, stop: async () => last };
  };
  const summary = await shareBatch(
    source,
    options,
    { write, shouldStop },
    {
      call: async () => ({ most, start }),
      busyMilliseconds: () => performance.now(),
      threadMilliseconds: 0,
      ...threads,
    },
  );
  return { answers: { text: Buffer.concat(written).toString(), summary }, ...seen };
}

/** What makes the bytes a file, which each thread reads for itself. */
const asFile = (bytes) => ({
  readAt(target, offset) {
    const length = bytes.copy(target, 0, Math.min(offset, bytes.length));
    return { length, isLast: length < target.length };
  },
});

function lastCut(cutter, from, text) {
  cutter.room(text.length, from).set(text);
  return cutter.lastCut(text.length, from);
}

describe("threads answer as one process does", () => {
  it.each(AWKWARD_BATCHES)("%s, when they take over at every byte", async (name, _status, text, given = {}) => {
    // Questions about one board go to other threads only if each needs a search of its own.
    const options = /defaults|map|scen /.test(name) ? { ...given, count: true } : given;
    // A batch is read in its source's chunks only if it is longer than its head.
    const bytes = Buffer.from(text + " ".repeat(HEAD_BYTES));
    const whole = await answer(bytes, options);
    let shards = 0;
    for (let seam = 1; seam <= bytes.length - HEAD_BYTES; seam += STEP) {
      const threads = seam % 2 ? {} : asFile(bytes);
      const run = await shared([bytes.subarray(0, seam), bytes.subarray(seam)], options, threads);
      expect(run.answers, `at ${seam}`).toEqual(whole);
      shards += run.shards;
    }
    expect(shards).toBeGreaterThan(0);
  });

  it.each(["classic", "xiangqi", "jsonl"])("a long %s batch with errors and warnings", async (format) => {
    const bytes = Buffer.from(mixedBatch(format, { classic: 15_000, xiangqi: 4000, jsonl: 2000 }[format], 3));
    const options = { format, output: "json", path: true };
    const run = await shared(inChunks(bytes, 9000), options, { most: 3 });
    expect(run.shards).toBeGreaterThan(2);
    expect(run.answers).toEqual(await answer(bytes, options));
  });

  it("text that is packed, or in UTF-16, or whose gzip is cut short", async () => {
    const text = Array.from({ length: 40_000 }, (_, at) => `{"id":"马${at}","board":8,"from":[0,0],"to":[7,7]}\n`).join(
      "",
    );
    const packed = gzipSync(text);
    for (const bytes of [packed, Buffer.from(`\ufeff${text}`, "utf16le"), packed.subarray(0, -20)]) {
      const run = await shared(inChunks(bytes, 20_000));
      expect(run.shards).toBeGreaterThan(0);
      expect(run.answers).toEqual(await answer(bytes, {}, 20_000));
    }
  });

  it("shards whose answers are too long to wait, and that are given back", async () => {
    const [short, long] = ["8\n0 0\n1 2\n", "30000\n0 0\n29999 29999\n"];
    const bytes = Buffer.from(`20040\n${short.repeat(20_000)}${long.repeat(40)}`);
    const { answers } = await shared(inChunks(bytes, 70_000), { path: true, output: "text" });
    const whole = await answer(bytes, { path: true, output: "text" });
    expect([answers.summary, answers.text === whole.text]).toEqual([whole.summary, true]);
  });

  it("a stream that is longer than the ring, with a scenario that is longer than a shard may be", async () => {
    const rows = (count) => `{"board":8,"from":[0,0],"to":[7,7]}${" ".repeat(400)}\n`.repeat(count);
    const bytes = Buffer.from(
      `${rows(30_000)}{"board":9,"from":[0,0],${" ".repeat(9 << 20)}"to":[8,8]}\n${rows(30_000)}`,
    );
    const [run, whole] = [await shared(inChunks(bytes, 300_000)), await answer(bytes)];
    expect([run.answers.summary, run.answers.text === whole.text]).toEqual([whole.summary, true]);
    expect(run.scenarios).toBeGreaterThan(10_000);
  });

  it("and have written just what they report, when they are stopped", async () => {
    const bytes = Buffer.from('{"board":8,"from":[0,0],"to":[7,7]}\n'.repeat(200_000));
    // Short reads make a hundred shards on any machine. With a few, all could be done before the stop is asked for.
    const readAt = (target, offset) => asFile(bytes).readAt(target.subarray(0, 70_000), offset);
    const threads = { most: 4, readAt, shouldStop: ({ scenarios }) => scenarios > 20_000 };
    const { answers, shards } = await shared(inChunks(bytes, 70_000), { output: "text" }, threads);
    expect([answers.summary.status, shards > 0]).toEqual(["stopped", true]);
    expect(answers.text).toBe("6\n".repeat(answers.summary.scenarios));
  });
});

describe("questions about one board", () => {
  const random = seeded(4);
  const question = () => `{"board":60,"piece":"zebra","from":[${random(60)},0],"to":[${random(60)},59]}\n`;
  const questions = Array.from({ length: 8000 }, question).join("");

  it("are not cut into shards: the planner has the helpers", async () => {
    const run = await shared(inChunks(Buffer.from(questions), 70_000));
    expect(run).toMatchObject({ shards: 0, jobs: 1, answers: await answer(questions) });
  });

  it("have them in each matrix too, and none is broken off for shards", async () => {
    const squares = () => Array.from({ length: 60 }, () => [random(60), random(60)]);
    const matrix = () => `${JSON.stringify({ board: 60, piece: "zebra", from: squares(), to: squares() })}\n`;
    const text = matrix() + matrix() + matrix();
    const run = await shared([Buffer.from(text)], { matrix: true });
    expect(run).toMatchObject({ jobs: 3, shards: 0, answers: await answer(text, { matrix: true }) });
  });

  it("are not suspected among failures and tiny boards", async () => {
    const line = (at) =>
      `{"board":${random(20) ? 9 : 11 + at},"blocked":[[1,2]],"from":[0,0],"to":[${random(3) ? 7 : -7},7]}\n`;
    const batch = await openBatch(
      inChunks(Buffer.from(Array.from({ length: 3000 }, (_, at) => line(at)).join("")), 9000),
      {},
    );
    const readiness = new Set();
    for await (const isReady of batch.blocks) readiness.add(isReady);
    await batch.close();
    expect([...readiness]).toEqual([true]);
  });

  it("are gathered again where they follow others", async () => {
    const text = '{"board":8,"from":[0,0],"to":[7,7]}\n'.repeat(4000) + questions.repeat(8);
    const run = await shared(inChunks(Buffer.from(text), 70_000));
    expect(run.answers).toEqual(await answer(text));
    expect([run.shards > 0, run.scenarios < 40_000]).toEqual([true, true]);
  });
});

describe("a helper", () => {
  it("is not called for a small batch", async () => {
    const run = await shared([Buffer.from(SMALL)], {}, { threadMilliseconds: undefined, bytes: SMALL.length });
    expect(run).toMatchObject({ helpers: 0, answers: await answer(SMALL) });
  });

  it("that fails ends the run with its error", async () => {
    const helperWrite = () => {
      throw new Error("gone");
    };
    const source = inChunks(Buffer.from(mixedBatch("jsonl", 2000, 1)), 9000);
    await expect(shared(source, {}, { helperWrite })).rejects.toThrow("gone");
  });
});

it("the count of lines agrees with a plain one", () => {
  const random = seeded(1);
  const cutters = [new Cutter("lines"), new Cutter("quoted lines")];
  for (let round = 0; round < 300; round++) {
    // Long runs of ordinary lines are counted another way, to which a lone CR is no line break.
    const hasRuns = round % 3 === 0;
    const marks = ["\n", "\r\n", " ", '"', "a", "马", " ".repeat(70), "b".repeat(70)];
    marks.push(...(hasRuns ? ["1,2\n".repeat(1100), "c d \r\n".repeat(700), "e".repeat(2048)] : ["\r"]));
    const bytes = Buffer.from(Array.from({ length: random(60) }, () => marks[random(marks.length)]).join(""));
    const hasQuotes = round % 2 === 0;
    let expected: Cut | undefined;
    for (let at = 0, line = 1, isQuoted = false, hasText = false; at < bytes.length; at++) {
      hasText ||= bytes[at] > 32;
      if (hasQuotes && bytes[at] === 34) isQuoted = !isQuoted;
      if (bytes[at] !== 10 && (bytes[at] !== 13 || (bytes[at + 1] ?? 10) === 10)) continue;
      line++;
      if (hasText && !isQuoted) expected = { offset: at + 1, line, scenarios: (expected?.scenarios ?? 0) + 1 };
      hasText &&= isQuoted;
    }
    expect(lastCut(cutters[Number(hasQuotes)], { offset: 0, line: 1, scenarios: 0 }, bytes)).toEqual(expected);
  }
});

it.each(["classic", "xiangqi"])("the count of numbers finds the reader's own cuts in %s", async (format) => {
  const bytes = Buffer.from(mixedBatch(format, 4000, 2));
  const batch = await openBatch([bytes], { format });
  const cuts = [];
  for await (const _ of batch.blocks) {
    for (let row = 0; row < batch.block.count; row++) cuts.push(batch.cut(row, cuts.length));
  }
  const [random, cutter] = [seeded(2), new Cutter(batch.reader.records)];
  for (let round = 0; round < 300; round++) {
    const first = random(500);
    const [from, to] = [cuts[first], cuts[first + 1 + random(round % 2 ? 20 : 3400)]];
    expect(lastCut(cutter, from, bytes.subarray(from.offset, to.offset + 1))).toEqual(to);
  }
  await batch.close();
});

it("threads take over from text that was passed on uncopied", async () => {
  const bytes = Buffer.from(mixedBatch("jsonl", 3000, 5));
  // The clock stands still until the batch is well under way.
  let pauses = 0;
  const threads = { threadMilliseconds: 0.001, busyMilliseconds: () => (++pauses > 12 ? performance.now() : 0) };
  const run = await shared(inChunks(bytes, 9000), {}, threads);
  expect([run.shards > 0, run.answers]).toEqual([true, await answer(bytes)]);
});
