import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { runBatch } from "../batch/run.ts";
import { shareBatch, type Threads } from "../batch/threads/share.ts";
import type { Progress } from "../batch/types.ts";
import { parseOptions } from "../model/options.ts";
import { counted, quote } from "../model/wording.ts";
import { answerSink } from "./answer-sink.ts";
import { BOARD_FILE_FLAG, BOARD_FILE_HELP, type WithBoard, withBoardFile } from "./board-file.ts";
import { type Command, EXIT, type Flags, optionFlags, optionHelp, parseJobs, UsageError } from "./command.ts";
import {
  type ClosedPipe,
  type Input,
  openInput,
  openOutput,
  readerOf,
  refuseOverwriting,
  requireInput,
  tell,
} from "./files.ts";
import { ProgressLine } from "./progress.ts";
import { describeFailure, printable, problemLines } from "./reporting.ts";

export const command: Command = {
  help: `Usage: knight-moves solve [FILE|-] [options] [-o FILE]
       knight-moves solve FILE|FOLDER... --out-dir DIR [--out-ext EXT] [options]

Answers a batch of scenarios. Without FILE it reads standard input.

Options:
${optionHelp()}
${BOARD_FILE_HELP}
  --jobs N            the most threads to use (default: one for each core, where the work is large enough)
  -o, --out FILE      write the answers there; an invalid batch leaves it alone
  --out-dir DIR       write an answer file for each batch: a1.in gives DIR/a1.out; a FOLDER keeps its tree
  --out-ext EXT       the ending of those files (default: out)

Examples:
  knight-moves solve examples/xiangqi.in --piece horse --path
  knight-moves solve data --out-dir data --out-ext ans`,
  flags: {
    ...optionFlags(),
    ...BOARD_FILE_FLAG,
    jobs: { type: "string" },
    out: { type: "string", short: "o" },
    "out-dir": { type: "string" },
    "out-ext": { type: "string" },
  },

  runThread: async (port) => (await import("./helper-thread.ts")).run(port),

  async run(flags, files) {
    const options = parseOptions(flags);
    const jobs = flags.jobs === undefined ? undefined : parseJobs(flags.jobs);
    const withBoard = (file: string): Promise<WithBoard> => withBoardFile(options, flags, file);
    const out = flags.out as string | undefined;
    const directory = flags["out-dir"] as string | undefined;
    if (directory !== undefined) {
      if (out !== undefined) throw new UsageError("give -o or --out-dir, not both");
      return solveInto(directory, parseExtension(flags["out-ext"]), files, withBoard, jobs);
    }
    if (flags["out-ext"] !== undefined) throw new UsageError("--out-ext needs --out-dir DIR");
    if (files.length > 1) throw new UsageError("several files need --out-dir DIR");
    const [file = "-"] = files;
    requireInput(file);
    const batch = await withBoard(file);
    refuseOverwriting([file, batch.names?.boardFile ?? file], [out]);
    const { status } = await solveFile(file, out, batch, jobs, "");
    return status;
  },
};

function parseExtension(given: Flags[string] = "out"): string {
  const [, extension] = /^\.?([\w-][\w.-]*)$/.exec(`${given}`) ?? [];
  if (!extension) throw new UsageError(`--out-ext must be the ending of a file name, such as ans, not ${quote(given)}`);
  return extension;
}

/** A file that cannot be read or written does not hold up the others. It is named at the end. */
async function solveInto(
  directory: string,
  extension: string,
  operands: string[],
  withBoard: (file: string) => Promise<WithBoard>,
  jobs: number | undefined,
): Promise<number> {
  if (operands.length === 0 || operands.includes("-")) {
    throw new UsageError("--out-dir needs the names of the files or folders to solve");
  }
  const { AnswerFiles } = await import("./answer-files.ts");
  const { inputs, passedOver, unreadable } = new AnswerFiles(operands, directory, extension);
  refuseOverwriting([...inputs.values()], inputs.keys());
  if (passedOver.length > 0) {
    tell(
      `warning: passed over ${counted(passedOver.length, "file")} not named like a batch, such as ${printable(passedOver[0])}`,
    );
  }
  const failures = [...unreadable];
  let worst: number = EXIT.ok;
  for (const [out, file] of inputs) {
    try {
      requireInput(file);
      const batch = await withBoard(file);
      if (batch.names) refuseOverwriting([batch.names.boardFile], [out]);
      mkdirSync(dirname(out), { recursive: true });
      const { status, closed } = await solveFile(file, out, batch, jobs, batch.names ? "" : `${printable(file)}: `);
      worst = Math.max(worst, status);
      if (closed) failures.push(closed);
    } catch (error) {
      failures.push(error as Error);
    }
  }
  for (const error of failures) {
    tell(`error: ${describeFailure(error)}`);
    worst = Math.max(worst, error instanceof UsageError ? EXIT.usage : EXIT.failure);
  }
  return worst;
}

async function solveFile(
  file: string,
  out: string | undefined,
  batch: WithBoard,
  jobs: number | undefined,
  label: string,
): ReturnType<typeof solveOne> {
  const input = openInput(file);
  try {
    return await solveOne(input, out, batch, jobs, label);
  } finally {
    input.close();
  }
}

/** If the reader of the answers goes away, the work stops, and the status is that of what was solved until then. */
async function solveOne(
  { source, bytes, descriptor }: Input,
  out: string | undefined,
  { options, names }: WithBoard,
  jobs: number | undefined,
  label: string,
): Promise<{ status: number; closed?: ClosedPipe }> {
  const output = openOutput(out);
  const line = new ProgressLine(bytes, out === undefined || out === "-");
  let closed: ClosedPipe | undefined;
  const onClosed = (error: ClosedPipe): void => {
    closed = error;
  };
  const write = answerSink(output.write, line.isInTheWay, onClosed);
  const shouldStop = (progress: Progress): boolean | Promise<boolean> =>
    line.isDue ? line.draw(progress).then(() => closed !== undefined) : closed !== undefined;
  const threads: Threads = {
    areAskedFor: jobs !== undefined,
    bytes,
    readAt: descriptor && readerOf(descriptor),
    busyMilliseconds() {
      const { user, system } = process.cpuUsage();
      return (user + system) / 1000;
    },
    async call() {
      const [{ availableParallelism }, { startHelper }] = [await import("node:os"), await import("./helper-thread.ts")];
      const files = { input: descriptor, output: output.share(), isInTheWay: line.isInTheWay };
      return { most: jobs ?? availableParallelism(), start: (listener) => startHelper(files, listener, onClosed) };
    },
  };
  try {
    const settings = { write, shouldStop };
    const result = await (jobs === 1
      ? runBatch(source, options, settings)
      : shareBatch(source, options, settings, threads));
    if (result.status !== "invalid") await output.commit();
    line.erase();
    for (const problem of problemLines(result, names)) tell(label + problem);
    return { status: result.errorCount > 0 ? EXIT.badInput : EXIT.ok, closed };
  } finally {
    line.erase();
    output.discard();
  }
}
