import { parseArgs } from "node:util";
import manifest from "../../package.json" with { type: "json" };
import { KnightMovesError, OptionError } from "../model/errors.ts";
import { quote } from "../model/wording.ts";
import { type Command, EXIT, type Flags, THREAD_FLAG, UsageError } from "./command.ts";
import { ClosedPipe, say, tell } from "./files.ts";
import { describeFailure } from "./reporting.ts";

export { early } from "./command.ts";

/** Each is loaded when it is called, so that `solve` starts no server code and no AWS SDK. */
const COMMANDS: Record<string, () => Promise<{ command: Command }>> = {
  solve: () => import("./solve.ts"),
  check: () => import("./check.ts"),
  map: () => import("./map.ts"),
  generate: () => import("./generate.ts"),
  validate: () => import("./validate.ts"),
  stress: () => import("./stress.ts"),
  serve: () => import("./serve.ts"),
  submit: () => import("./submit/command.ts"),
};

const HELP = `Usage: knight-moves COMMAND [options]

Shortest paths for knights, xiangqi horses and other leapers, on boards with obstacles.

Commands:
  solve      answer a batch of scenarios
  check      say whether an answer file is right
  map        give the distance to every square, as numbers or as a picture
  generate   write test data for a contest problem
  validate   hold a test file to the letter of its format and limits
  stress     find a small input on which a program fails
  serve      run the whole service and its playground on this machine
  submit     send a batch to a running service and wait for its answers

Exit status: 0 all answered, 1 partial or invalid input, 2 wrong usage, 3 a storage or network error.
"knight-moves COMMAND --help" lists a command's options, and "knight-moves --version" gives the version.

Example:
  echo "e2 e4" | knight-moves solve`;

/** Gives the exit status. */
export function main(args: string[]): Promise<number> {
  return dispatch(args).catch((error) => {
    const status = statusOfFailure(error, args[0]);
    // To testlib, the statuses for wrong usage and bad input would be verdicts on the contestant.
    return args[0] === "check" && / --judge[ =]testlib\b/i.test(args.join(" ")) ? EXIT.failure : status;
  });
}

async function dispatch([name, ...args]: string[]): Promise<number> {
  if (name === "help" && args.length > 0) return dispatch([args[0], "--help"]);
  if (name === "help" || name === "--help" || name === "-h") return show(HELP);
  if (name === "--version" || name === "-v") return show(manifest.version);
  if (name === undefined) {
    tell(HELP);
    return EXIT.usage;
  }
  if (!Object.hasOwn(COMMANDS, name)) {
    throw new UsageError(`unknown command ${quote(name)}: use ${Object.keys(COMMANDS).join(", ")}`);
  }
  const { command } = await COMMANDS[name]();
  const port = args[0] === THREAD_FLAG && (await import("node:worker_threads")).parentPort;
  if (port && command.runThread) return command.runThread(port).then(() => EXIT.ok);
  const options = { ...command.flags, help: { type: "boolean", short: "h" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  return values.help ? show(command.help) : command.run(values as Flags, positionals);
}

function show(text: string): number {
  say(text);
  return EXIT.ok;
}

function statusOfFailure(error: Error & { code?: unknown }, name: string): number {
  if (error instanceof ClosedPipe) return EXIT.ok;
  const isBadFlag = String(error.code).startsWith("ERR_PARSE_ARGS");
  if (isBadFlag) error.message = error.message.replace(/(\. To specify a positional|\n).*/s, "");
  tell(`error: ${describeFailure(error)}`);
  if (isBadFlag || error instanceof UsageError || error instanceof OptionError) {
    tell(`Try "knight-moves ${Object.hasOwn(COMMANDS, name) ? `${name} ` : ""}--help".`);
    return EXIT.usage;
  }
  return error instanceof KnightMovesError ? EXIT.badInput : EXIT.failure;
}
