// Real threads, in the built command line. test/batch/share.test.ts has the seams.
import { mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it, vi } from "vitest";
import { describeProgress, ProgressLine } from "../../lib/cli/progress.ts";
import { SMALL, SMALL_ANSWERS } from "../support/batches.ts";
import { runCli } from "../support/cli.ts";
import { ROOT, startNode } from "../support/cli-process.ts";
import { seeded } from "../support/random.ts";

const folder = mkdtempSync(join(tmpdir(), "knight-moves-jobs-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** Each takes some milliseconds, and no two in a row have one board. */
const searches = (count: number): string =>
  Array.from({ length: count }, (_, at) => 1200 + (at % 300))
    .map((side) => `{"board":${side},"piece":"zebra","from":[0,0],"to":[${side - 1},${side - 1}]}\n`)
    .join("");

/** Makes the clocks run a hundred times too fast, so that a short batch is a long one on any machine. */
const HURRIED = `const now = performance.now.bind(performance); performance.now = () => 100 * now();
  process.cpuUsage = () => ({ user: 1000 * performance.now(), system: 0 });`;

/** Slows the first thread until a helper has written, so that it does not do all of a short batch alone. */
const SLOW_TO_START = `const { setImmediate } = globalThis, fs = require("node:fs");
  globalThis.setImmediate = (next) => fs.existsSync("thread-wrote") ? setImmediate(next) : setTimeout(next, 100);`;

/** Runs `solve` with a script that each thread loads first. By default that leaves a file for each worker thread. */
function solve(args: string[], { input = "", inThread = "", inMain = "" } = {}) {
  const cwd = mkdtempSync(join(folder, "run-"));
  const script = `const { isMainThread, threadId } = require("node:worker_threads");
    if (!isMainThread) { require("node:fs").writeFileSync("thread-" + threadId, ""); ${inThread} }
    else { ${inMain} }`;
  writeFileSync(join(cwd, "first.cjs"), script);
  const { ended } = startNode(["-r", "./first.cjs", `${ROOT}dist/cli.cjs`, "solve", ...args], { cwd, input });
  return ended.then((run) => ({ run, cwd, threads: readdirSync(cwd).filter((name) => /^thread/.test(name)).length }));
}

describe("solve --jobs", () => {
  const hard = `${searches(30)}{"board":8}\n${searches(30)}`;
  const endless = join(folder, "endless.jsonl");
  writeFileSync(endless, searches(50_000));

  it("gives the answers, messages and status of one thread, which is all that --jobs 1 uses", async () => {
    const [one, two] = await Promise.all(
      ["1", "2"].map((jobs) => solve(["--jobs", jobs], { input: hard, inMain: HURRIED })),
    );
    expect([one.threads, two.threads, one.run.status]).toEqual([0, 1, 1]);
    expect(two.run).toEqual(one.run);
  });

  it("starts a thread at once for a large file, but not with --jobs 1, and does not wait for one that is not needed", async () => {
    // All but its start is a hole, so it takes no room, and is refused.
    const large = join(folder, "large.in");
    writeFileSync(large, SMALL);
    truncateSync(large, 160e6);
    const inMain = `const threads = require("node:worker_threads"), { Worker } = threads;
      threads.Worker = function (...args) { console.error("started"); return new Worker(...args); };`;
    const runs = await Promise.all(
      [
        [large, "--jobs", "2"],
        [large, "--jobs=1"],
        [large, "--help"],
      ].map((args) => solve(args, { inMain })),
    );
    const outcomes = runs.map(({ run }) => [run.status, run.stderr.split("started").length - 1]);
    expect(outcomes).toEqual([
      [1, 1],
      [1, 0],
      [0, Number(availableParallelism() > 1)],
    ]);
  });

  it("starts no thread for a small batch", async () => {
    const { run, threads } = await solve(["--jobs", "8"], { input: SMALL });
    expect([run.stdout, threads]).toEqual([SMALL_ANSWERS, 0]);
  });

  it.each([
    ["dies", "setTimeout(() => process.exit(7), 50);", "it ended with status 7"],
    [
      "has no memory for its solver",
      'WebAssembly.Instance = function () { throw new RangeError("Out of memory"); };',
      "Out of memory",
    ],
  ])("ends with an error, and leaves the answer file alone, when a thread %s", async (_what, inThread, cause) => {
    const out = join(mkdtempSync(join(folder, "out-")), "answers");
    writeFileSync(out, "old");
    const { run } = await solve([endless, "--jobs", "2", "-o", out], { inThread });
    expect([run.status, run.stderr]).toEqual([3, expect.stringContaining(`error: a thread has died: ${cause}`)]);
    expect([readFileSync(out, "utf8"), readdirSync(join(out, ".."))]).toEqual(["old", ["answers"]]);
  });

  it("lets each thread read a file and write -o for itself", async () => {
    const [batch, out] = [join(folder, "mixed.in"), join(folder, "mixed.out")];
    writeFileSync(batch, `${searches(60)}{"board":8}\n${searches(60)}`);
    const inThread = `const fs = require("node:fs"), { writeSync } = fs;
      fs.writeSync = (...args) => (fs.closeSync(fs.openSync("thread-wrote", "w")), writeSync(...args));`;
    const [one, two] = await Promise.all([
      solve([batch, "--jobs", "1"]),
      solve([batch, "--jobs", "2", "-o", out], { inThread, inMain: `${HURRIED} ${SLOW_TO_START}` }),
    ]);
    expect(readdirSync(two.cwd)).toContain("thread-wrote");
    expect({ ...two.run, stdout: readFileSync(out, "utf8") }).toEqual(one.run);
  });

  it.each([
    ["ENOSPC", 3, "error: cannot write standard output: no room\n"],
    ["EPIPE", 0, ""],
  ])("takes a thread's %s as its own", async (code, status, stderr) => {
    const inThread = `require("node:fs").writeSync = () => { throw Object.assign(new Error("no room"), { code: "${code}" }); };`;
    expect((await solve([endless, "--jobs", "2"], { inThread })).run).toMatchObject({ status, stderr });
  });

  it("divides the work on one board, with the same answers", async () => {
    const random = seeded(1);
    const row = () => Array.from({ length: 420 }, () => (random(10) ? "." : "@")).join("");
    const ends = () => [0, 1, 2, 3].map(() => random(420));
    const lines = (length, line) => Array.from({ length }, () => `${line()}\n`).join("");
    const input = `type octile\nheight 420\nwidth 420\nmap\n${lines(420, row)}from_row,from_col,to_row,to_col\n${lines(100_000, ends)}`;
    const [one, two] = await Promise.all(
      ["1", "2"].map((jobs) => solve(["--piece", "horse", "--jobs", jobs], { input, inMain: HURRIED })),
    );
    expect([one.threads, two.threads, two.run.status]).toEqual([0, 1, 0]);
    expect(two.run.stdout === one.run.stdout).toBe(true);
  });

  it.each(["0", "1.5", "many", "257"])("refuses %s", async (jobs) => {
    expect(await runCli(["solve", "--jobs", jobs], { input: SMALL })).toMatchObject({ status: 2, stdout: "" });
  });
});

describe("progress", () => {
  it.each([
    [{ bytes: 250, scenarios: 2_468_000 }, 1000, 2, "25% done, 1,230,000 scenarios a second, 6 s left"],
    [{ bytes: 1, scenarios: 3 }, 1000, 2, "0% done, 1.5 scenarios a second, 33 min left"],
    [{ bytes: 500, scenarios: 0 }, 1000, 2, "50% done, 0 scenarios a second"],
    [{ bytes: 500, scenarios: 5000 }, undefined, 2, "5,000 done, 2,500 scenarios a second"],
  ])("of %j in %s bytes", (progress, size, seconds, text) => {
    expect(describeProgress(progress, size, seconds)).toBe(text);
  });

  it("is due after a second", () => {
    const now = vi.spyOn(performance, "now").mockReturnValue(0);
    const line = new ProgressLine(1000, true);
    const dues = [999, 1000].map((time) => now.mockReturnValue(time) && line.isDue);
    now.mockRestore();
    expect(dues).toEqual([false, true]);
  });

  it.each([
    [true, /^(\r.\[K\d+% done, [\d,.]+ scenarios a second, \d+ \w+ left)+\r.\[K$/],
    [false, /^$/],
  ])("on a terminal: %s", async (isTerminal, shown) => {
    const [script, batch] = [join(folder, `terminal-${isTerminal}.cjs`), join(folder, "few.jsonl")];
    writeFileSync(script, `${HURRIED} require("node:tty").isatty = (file) => file === 2 && ${isTerminal};`);
    writeFileSync(batch, searches(6));
    const args = ["-r", script, `${ROOT}dist/cli.cjs`, "solve", batch, "--jobs", "1"];
    const { status, stdout, stderr } = await startNode(args, { env: { TERM: "xterm" } }).ended;
    expect([status, stdout.split("\n").length, stderr]).toEqual([0, 7, expect.stringMatching(shown)]);
  });
});
