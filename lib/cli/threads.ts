import { join } from "node:path";
import { Worker, type WorkerOptions } from "node:worker_threads";
import { THREAD_FLAG } from "./command.ts";

/** A thread runs the command line too, and so gets its command's bundle and bytecode. It calls `runThread`. */
export function startThread(command: string, options?: WorkerOptions): Worker {
  return new Worker(join(import.meta.dirname, "cli.cjs"), { argv: [command, THREAD_FLAG], ...options });
}

/** Joining its output to the process's would take time, and would make a pipe on standard output non-blocking. */
export function startHelperThread(): Worker {
  return startThread("solve", { stdout: true, stderr: true });
}
