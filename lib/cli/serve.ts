import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { quote } from "../model/wording.ts";
import { startServer } from "../server/server.ts";
import type { LogEntry } from "../service/service.ts";
import { type Command, EXIT, parseJobs, UsageError } from "./command.ts";
import { describeReport, printable } from "./reporting.ts";
import { parseSeconds } from "./seconds.ts";
import { startThread } from "./threads.ts";

const DEFAULT_PORT = "3000";
const DEFAULT_SWEEP_SECONDS = "30";
const QUIET_MILLISECONDS = 2000;

export const command: Command = {
  help: `Usage: knight-moves serve [--port N] [--data DIR] [--sweep SECONDS] [--jobs N]

Runs the whole service on 127.0.0.1: the playground, the HTTP API, and two folders
as its buckets. A file dropped in DIR/input is answered in DIR/output/answers.

  --port N         the port; 0 takes any free one (default: ${DEFAULT_PORT})
  --data DIR       where the two folders are kept (default: ./data)
  --sweep SECONDS  how often what waits in DIR/input/scheduled is solved (default: ${DEFAULT_SWEEP_SECONDS})
  --jobs N         threads for stored batches; requests have their own (default: the machine's cores)

Example:
  knight-moves serve --port 8080
  curl --data-binary @examples/classic.in http://127.0.0.1:8080/solve`,

  flags: { port: { type: "string" }, data: { type: "string" }, sweep: { type: "string" }, jobs: { type: "string" } },

  runThread: async (port) => (await import("../server/solver-thread.ts")).run(port),

  async run(flags, operands) {
    if (operands.length > 0) throw new UsageError(`serve takes no file, but was given ${quote(operands[0])}`);
    if (flags.data === "") throw new UsageError("--data must name a folder");
    const port = parsePort(String(flags.port ?? DEFAULT_PORT));
    const dataFolder = resolve(String(flags.data ?? "data"));
    const server = await startServer({
      port,
      dataFolder,
      playgroundFolder: join(import.meta.dirname, "web"),
      quietMilliseconds: QUIET_MILLISECONDS,
      sweepMilliseconds: parseSeconds("sweep", flags.sweep ?? DEFAULT_SWEEP_SECONDS) * 1000,
      threads: { count: parseJobs(flags.jobs ?? availableParallelism()), start: () => startThread("serve") },
      log,
    }).catch((error) => {
      if (error.code !== "EADDRINUSE") throw error;
      throw new Error(`port ${port} is in use: choose another with --port N, or any free one with --port 0`);
    });
    const stopAsked = nextSignal();
    console.log(`knight-moves is listening on ${server.url}
  drop batches in  ${join(dataFolder, "input")}
  find answers in  ${join(dataFolder, "output", "answers")}
Press Ctrl-C to stop.`);
    await stopAsked;
    await server.stop();
    return EXIT.ok;
  },
};

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new UsageError(`--port must be a number from 0 to 65535, not ${quote(text)}`);
}

function log(entry: LogEntry): void {
  if (entry.event === "job") console.log(`${printable(entry.report.name)}: ${describeReport(entry.report)}`);
  if (entry.event === "fault") console.error(printable(`${entry.name}: ${entry.error}`));
}

/** Only the first signal is taken, so a second one ends the process at once. */
function nextSignal(): Promise<void> {
  return new Promise((resolve) => {
    const take = (): void => {
      process.off("SIGINT", take).off("SIGTERM", take);
      resolve();
    };
    process.on("SIGINT", take).on("SIGTERM", take);
  });
}
