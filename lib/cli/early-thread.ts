// A thread takes as long to start as a tenth of a large file takes to answer. So the launcher, from a glance at the
// arguments, starts one that `solve` is likely to want while its own bundle is still loading.
import { statSync } from "node:fs";
import type { Worker } from "node:worker_threads";
import { LARGE_FILE_BYTES } from "../batch/threads/pace.ts";

/** More than these are a list of files. */
const MOST_ARGUMENTS = 16;

/** It keeps no process alive, and does nothing until it is taken. */
export function startEarly(args: string[]): Worker | undefined {
  if (args[0] !== "solve" || args.length > MOST_ARGUMENTS || / --jobs[ =]1\b/.test(args.join(" "))) return undefined;
  if (!args.slice(1).some(isLargeFile) || require("node:os").availableParallelism() < 2) return undefined;
  const { startHelperThread }: typeof import("./threads.ts") = require("./threads.ts");
  const thread = startHelperThread().on("error", () => {});
  thread.unref();
  return thread;
}

function isLargeFile(path: string): boolean {
  try {
    return (statSync(path, { throwIfNoEntry: false })?.size ?? 0) >= LARGE_FILE_BYTES;
  } catch {
    return false;
  }
}
