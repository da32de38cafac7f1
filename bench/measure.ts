// Times whole processes, and prints tables.
import { execFileSync, spawnSync } from "node:child_process";
import { closeSync, mkdirSync, openSync, readFileSync, rmSync } from "node:fs";
import { CACHE } from "./workloads.ts";

export const CLI = [process.execPath, "dist/cli.cjs"];
/** Rivals have one thread, so every comparison gives us one too. */
export const ONE_THREAD = ["--jobs", "1"];
/** The command line of another build, to compare with: `EARLIER=path/to/dist/cli.cjs npm run bench`. */
export const EARLIER = process.env.EARLIER ? [process.execPath, process.env.EARLIER] : undefined;
const ROUNDS = 5;
/** Linux starts a process's `maxRSS` at its parent's, so there this reads the process's own. */
const PRINT_PEAK = `data:text/javascript,${encodeURIComponent(`
  import { existsSync, readFileSync } from "node:fs";
  import { isMainThread } from "node:worker_threads";
  const own = () => existsSync("/proc/self/status") && /VmHWM:\\s*(\\d+)/.exec(readFileSync("/proc/self/status"))[1];
  if (isMainThread) process.on("exit", () => console.error(own() || process.resourceUsage().maxRSS));`)}`;

/** Compiles one of the C++ rivals, and returns its path. */
export function compileRival(name: string): string {
  mkdirSync(CACHE, { recursive: true });
  execFileSync("g++", ["-std=c++17", "-O3", "-march=native", `bench/rivals/${name}.cpp`, "-o", `${CACHE}/${name}`]);
  return `${CACHE}/${name}`;
}

export const outputOf = (index: number): string => `${CACHE}/output-${index}`;

function runOnce([program, ...args]: string[], index: number): { seconds: number; messages: string } {
  mkdirSync(CACHE, { recursive: true });
  // A file that has been overwritten is flushed to disk when it is closed, which would run beside the next command.
  rmSync(outputOf(index), { force: true });
  const output = openSync(outputOf(index), "w");
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, { stdio: ["ignore", output, "pipe"], encoding: "utf8" });
  const seconds = (performance.now() - start) / 1000;
  closeSync(output);
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} ended with status ${status}: ${stderr}`);
  return { seconds, messages: stderr };
}

/** Runs the commands in turns, and gives each one's best time in seconds. */
export function bestTimes(commands: string[][], rounds: number = ROUNDS): number[] {
  const best = commands.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    for (const [index, command] of commands.entries())
      best[index] = Math.min(best[index], runOnce(command, index).seconds);
  }
  return best;
}

/** Throws unless the first `count` commands of the last `bestTimes` printed the same. */
export function requireSameAnswers(name: string, count: number): void {
  for (let index = 1; index < count; index++) {
    if (!readFileSync(outputOf(0)).equals(readFileSync(outputOf(index))))
      throw new Error(`${name}: the answers differ`);
  }
}

/** The most memory that a Node command holds, in MB. */
export function peakMegabytes([node, ...args]: string[]): number {
  return Math.round((Number(runOnce([node, "--import", PRINT_PEAK, ...args], 0).messages) * 1024) / 1e6);
}

/** Prints the head of a Markdown table, and returns what prints a row. */
export function table(...headings: string[]): (...cells: (string | number)[]) => void {
  const row = (...cells: (string | number)[]): void => console.log(`| ${cells.join(" | ")} |`);
  console.log();
  row(...headings);
  row(...headings.map(() => "---"));
  return row;
}

export const seconds = (time: number): string => `${time.toFixed(3)} s`;
export const times = (ratio: number, digits = 1): string =>
  `${ratio >= 100 ? Math.round(ratio).toLocaleString("en") : ratio.toFixed(digits)}×`;
