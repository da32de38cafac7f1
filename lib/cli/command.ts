import type { ParseArgsConfig } from "node:util";
import type { MessagePort, Worker } from "node:worker_threads";
import { OPTION_NAMES, OPTIONS, type Option, type OptionName } from "../model/options.ts";
import { quote } from "../model/wording.ts";

export const EXIT = { ok: 0, badInput: 1, usage: 2, failure: 3 } as const;
/** What a Kattis judge expects of a validator. */
export const KATTIS_EXIT = { accepted: 42, rejected: 43 } as const;

/** Follows the command's name in the arguments of a worker thread. */
export const THREAD_FLAG = "--as-thread";

/** A helper of `solve` that the launcher has started, until it is taken. */
export const early: { thread?: Worker } = {};

export type Flags = Record<string, string | boolean | undefined>;

/** One sub-command. `main` parses its flags, prints its help, and turns what it throws into an exit status. */
export interface Command {
  help: string;
  flags: NonNullable<ParseArgsConfig["options"]>;
  run(flags: Flags, operands: string[]): Promise<number>;
  /** What its worker threads do, given the port to the thread that started them. */
  runThread?(port: MessagePort): Promise<void>;
}

/** The command line itself is wrong. */
export class UsageError extends Error {
  override name = "UsageError";
}

const HELP_COLUMN = 22;
const HELP_WIDTH = 110;

/** These options as flags, whose values `parseOptions` takes. */
export function optionFlags(names: readonly OptionName[] = OPTION_NAMES): Command["flags"] {
  return Object.fromEntries(names.map((name) => [name, { type: OPTIONS[name].placeholder ? "string" : "boolean" }]));
}

/** Their lines in a command's help. */
export function optionHelp(names: readonly OptionName[] = OPTION_NAMES): string {
  return names
    .map((name) => {
      const { placeholder = "", help, choices }: Option = OPTIONS[name];
      return flagHelp(`--${name} ${placeholder}`, choices ? `${help}: ${choices.join(", ")}` : help);
    })
    .join("\n");
}

/** One flag in a command's help, with its meaning wrapped in a column. */
export function flagHelp(flag: string, meaning: string): string {
  const lines = meaning.match(new RegExp(`\\S(.{0,${HELP_WIDTH - HELP_COLUMN}}(?= |$)|\\S*)`, "g")) ?? [];
  return `  ${flag} `.padEnd(HELP_COLUMN) + lines.join(`\n${" ".repeat(HELP_COLUMN)}`);
}

const MOST_THREADS = 256;

export function parseJobs(value: unknown): number {
  if (/^[1-9]\d*$/.test(String(value)) && Number(value) <= MOST_THREADS) return Number(value);
  throw new UsageError(`--jobs must be a whole number from 1 to ${MOST_THREADS}, not ${quote(value)}`);
}
