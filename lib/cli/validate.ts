import { PROBLEM_FORMATS } from "../check/generator/test-case.ts";
import { Offence, validate } from "../check/validator.ts";
import { LIMITS } from "../model/limits.ts";
import { parseChoice } from "../model/options.ts";
import { counted } from "../model/wording.ts";
import { type Command, EXIT, KATTIS_EXIT, UsageError } from "./command.ts";
import { readInput, say, tell } from "./files.ts";
import { parseSides, SIZE_HELP } from "./problem-flags.ts";

export const command: Command = {
  help: `Usage: knight-moves validate INPUT [options]
       knight-moves validate --judge kattis [options] < INPUT

Holds a test file to the letter, as a judge's input validator does: exact white space, no leading zeros,
the count and the limits. It names the first offence by line and column.
Exit status: 0 if the file is valid, 1 if not.

Options:
  --format NAME       classic, xiangqi, grid or jsonl (default: as its first two lines look)
${SIZE_HELP}
  --judge kattis      exit with 42 if the file is valid, and 43 if not

Example:
  knight-moves validate examples/classic.in --size 4-100`,
  flags: { format: { type: "string" }, size: { type: "string" }, judge: { type: "string" } },

  async run(flags, files) {
    const format = flags.format === undefined ? undefined : parseChoice("format", flags.format, PROBLEM_FORMATS);
    const sides = flags.size === undefined ? undefined : parseSides(flags.size, LIMITS.openSide);
    const judge = flags.judge === undefined ? undefined : parseChoice("judge", flags.judge, ["kattis"]);
    if (files.length > 1) throw new UsageError("validate takes one file");
    try {
      const found = validate(readInput(files[0] ?? "-"), { format, sides });
      say(`valid: ${counted(found.scenarios, `${found.format} scenario`)}`);
      return judge ? KATTIS_EXIT.accepted : EXIT.ok;
    } catch (error) {
      if (!(error instanceof Offence)) throw error;
      tell(`error: ${error.message}`);
      return judge ? KATTIS_EXIT.rejected : EXIT.badInput;
    }
  },
};
