// A judge's input validator. The readers forgive what they can, so this has a scanner of its own that forgives nothing.
import { SPACE, ZERO } from "../io/ascii.ts";
import { isDigit, joined, withRoom } from "../io/bytes.ts";
import { ScenarioError } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { PIECES } from "../model/pieces.ts";
import { parseScenario } from "../model/scenario.ts";
import { counted, grouped, quote } from "../model/wording.ts";
import { defaultSides, type ProblemFormat, type Sides } from "./generator/test-case.ts";

const END = -1;
const NEWLINE = 0x0a;
/** What a contestant's `int` holds. */
export const MOST_SCENARIOS = 2 ** 31 - 1;
const LONGEST_LINE = 16 * 1024 * 1024;
const BYTE_NAMES: Record<number, string> = {
  [END]: "the end of the file",
  [NEWLINE]: "a line break",
  [SPACE]: "a space",
  9: "a tab",
  13: "a carriage return",
};

/** The first place at which a file breaks the rules. Columns count bytes, from 1. */
export class Offence extends Error {
  override name = "Offence";

  constructor(line: number, column: number, reason: string) {
    super(`line ${line}, column ${column}: ${reason}`);
  }
}

/** Reads a whole batch, or throws `Offence`. A chunk may be overwritten once the next is asked for. */
export function validate(
  chunks: Iterable<Uint8Array>,
  given: { format?: ProblemFormat; sides?: Sides },
): { format: ProblemFormat; scenarios: number } {
  const input = new Scanner(chunks[Symbol.iterator]());
  if (input.peek() === END) input.fail("the file is empty");
  const format = given.format ?? formatOf(input.head());
  const sides = given.sides ?? defaultSides(format);
  const scenario = SCENARIOS[format];
  let scenarios = 0;
  if (format === "classic" || format === "xiangqi") {
    const count = input.number("the count of scenarios", 1, MOST_SCENARIOS, NEWLINE);
    for (; scenarios < count; scenarios++) {
      if (input.peek() === END)
        input.fail(`the count is ${count}, but the file ends after ${counted(scenarios, "scenario")}`);
      scenario(input, sides);
    }
    input.expect(END, ` after ${counted(count, "scenario")}`);
  } else {
    for (; input.peek() !== END; scenarios++) {
      if (format === "grid" && scenarios > 0) input.expect(NEWLINE);
      scenario(input, sides);
    }
  }
  return { format, scenarios };
}

/** Goes by shape alone, so that a broken file gets the offence of the format that it was meant to be. */
function formatOf(head: string): ProblemFormat {
  const [first = "", second = ""] = head.trim().split(/\s*[\r\n]\s*/, 2);
  if (first.includes("{")) return "jsonl";
  if (/^[.#*KSTH ]+$/.test(first) || /^[.#*KSTH]/.test(second)) return "grid";
  return second.split(/\s+/).length > 5 ? "xiangqi" : "classic";
}

const SCENARIOS: Record<ProblemFormat, (input: Scanner, sides: Sides) => void> = {
  classic(input, { least, most }) {
    const last = input.number("the side", least, most, NEWLINE) - 1;
    input.number("the start's row", 0, last, SPACE);
    input.number("the start's column", 0, last, NEWLINE);
    input.number("the target's row", 0, last, SPACE);
    input.number("the target's column", 0, last, NEWLINE);
  },

  xiangqi(input, { least, most }) {
    const rows = input.number("the number of rows", least, most, SPACE);
    const columns = input.number("the number of columns", least, most, SPACE);
    const mostObstacles = rows * columns > LIMITS.searchSquares ? 0 : LIMITS.obstacles;
    const obstacles = input.number("the count of obstacles", 0, mostObstacles, SPACE);
    input.number("the start's row", 1, rows, SPACE);
    input.number("the start's column", 1, columns, SPACE);
    input.number("the target's row", 1, rows, SPACE);
    input.number("the target's column", 1, columns, NEWLINE);
    for (let left = obstacles; left > 0; left--) {
      input.number("an obstacle's row", 1, rows, SPACE);
      input.number("an obstacle's column", 1, columns, NEWLINE);
    }
  },

  grid(input, { least, most }) {
    const hasSizes = isDigit(input.peek());
    const rows = hasSizes ? input.number("the number of rows", least, most, SPACE) : undefined;
    let columns = hasSizes ? input.number("the number of columns", least, most, NEWLINE) : undefined;
    const { line } = input;
    const ends = { start: 0, target: 0 };
    let row = 0;
    do {
      if (row === (rows ?? most)) input.fail(`the drawing has more than ${counted(row, "row")}`);
      let column = 0;
      for (; column < (columns ?? least) || (!columns && column < most && input.peek() !== NEWLINE); column++) {
        const symbol = String.fromCharCode(input.peek());
        if (!".#*KSTH".includes(symbol)) input.unexpected("one of . # * K S T H");
        if ("KS".includes(symbol) && ends.start++ > 0) input.fail("the drawing has a second start");
        if ("TH".includes(symbol)) ends.target++;
        input.skip();
      }
      columns = column;
      if (++row * columns > LIMITS.searchSquares)
        input.fail(`the drawing passes ${grouped(LIMITS.searchSquares)} squares`);
      input.expect(NEWLINE, ` after ${counted(columns, "square")}`);
    } while (row < (rows ?? least) || (input.peek() !== NEWLINE && input.peek() !== END));
    for (const [end, count] of Object.entries(ends))
      if (count === 0) throw new Offence(line, 1, `the drawing has no ${end}`);
  },

  jsonl(input, sides) {
    const { line } = input;
    const bytes = input.restOfLine();
    const [at, reason] = jsonOffence(bytes, sides) ?? [];
    if (reason !== undefined) throw new Offence(line, (at ?? 0) + 1, reason);
    input.expect(NEWLINE);
  },
};

const LOOSE_JSON: [RegExp, string][] = [
  [/^[^{]|^$/, "expected a scenario object"],
  [/(?<![,:]) |[\t\r]/, "white space may only be one space after a comma or a colon"],
  [/(?<!\d)0\d|-0|\d[.eE]/, "a number must be whole, with no leading zero"],
];

/** Where and how a line offends, if it does. */
function jsonOffence(bytes: Uint8Array, { least, most }: Sides): [at: number, reason: string] | undefined {
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  const at = (index: number): number => new TextEncoder().encode(text.slice(0, Math.max(0, index))).length;
  if (text.includes("\ufffd")) return [at(text.indexOf("\ufffd")), "the text is not UTF-8"];
  const shape = text.replace(/\\./g, "__").replace(/"[^"]*"/g, (string) => `"${"_".repeat(string.length - 2)}"`);
  const [loose] = LOOSE_JSON.map(([pattern, reason]) => ({ index: shape.search(pattern), reason }))
    .filter(({ index }) => index >= 0)
    .sort((one, other) => one.index - other.index);
  if (loose) return [at(loose.index), loose.reason];
  try {
    const { question, warnings } = parseScenario(JSON.parse(text), PIECES.knight);
    if (warnings.length > 0) return [0, warnings[0]];
    const keys = new Set<string>();
    for (const { index, 0: blanked } of shape.matchAll(/"_*"(?=:)/g)) {
      const key = JSON.parse(text.slice(index, index + blanked.length));
      if (keys.has(key)) return [at(index), `the key ${quote(key)} is given twice`];
      keys.add(key);
    }
    const side = [question.board.rows, question.board.columns].find((side) => side < least || side > most);
    return side === undefined
      ? undefined
      : [at(text.indexOf('"board"')), `a side must be from ${least} to ${most}, not ${side}`];
  } catch (error) {
    if (error instanceof ScenarioError) return [0, error.message];
    if (!(error instanceof SyntaxError)) throw error;
    return [at(Number(/position (\d+)/.exec(error.message)?.[1] ?? 0)), "this is not JSON"];
  }
}

class Scanner {
  line = 1;
  private readonly chunks: Iterator<Uint8Array>;
  private bytes: Uint8Array = new Uint8Array(0);
  private at = 0;
  /** Where the line began, counted like `at`: it is negative for a line that began in an earlier chunk. */
  private lineStart = 0;

  constructor(chunks: Iterator<Uint8Array>) {
    this.chunks = chunks;
  }

  peek(): number {
    return this.at < this.bytes.length || this.refill() ? this.bytes[this.at] : END;
  }

  skip(): void {
    this.at++;
  }

  /** The file's beginning as text. A pipe may hand it over in small chunks. */
  head(): string {
    while (this.bytes.length < 256) {
      const held = this.bytes.slice();
      const { done, value } = this.chunks.next();
      this.bytes = done ? held : joined(held, value);
      if (done) break;
    }
    return new TextDecoder().decode(this.bytes.subarray(0, 256));
  }

  expect(byte: number, where = ""): void {
    if (this.peek() !== byte) this.unexpected(BYTE_NAMES[byte] + where);
    this.at++;
    if (byte !== NEWLINE) return;
    this.line++;
    this.lineStart = this.at;
  }

  /** A number within its bounds, and the one byte that must follow it. */
  number(name: string, least: number, most: number, after: number): number {
    let byte = this.peek();
    if (!isDigit(byte)) this.unexpected(name);
    const column = this.at - this.lineStart + 1;
    let value = 0;
    for (let digits = 0; isDigit(byte); byte = this.peek(), digits++) {
      if (value === 0 && digits > 0) throw new Offence(this.line, column, `${name} has a leading zero`);
      if (digits === 15)
        throw new Offence(this.line, column, `${name} must be from ${least} to ${most}, not ${value}…`);
      value = 10 * value + byte - ZERO;
      this.at++;
    }
    if (value < least || value > most)
      throw new Offence(this.line, column, `${name} must be from ${least} to ${most}, not ${value}`);
    this.expect(after);
    return value;
  }

  /** Up to the line break, which stays. */
  restOfLine(): Uint8Array {
    let line: Uint8Array = new Uint8Array(0);
    let length = 0;
    for (let byte = this.peek(); byte !== END && byte !== NEWLINE; byte = this.peek()) {
      const end = this.bytes.indexOf(NEWLINE, this.at);
      const chunk = this.bytes.subarray(this.at, end < 0 ? undefined : end);
      line = withRoom(line, length, length + chunk.length);
      line.set(chunk, length);
      length += chunk.length;
      this.at += chunk.length;
      if (length > LONGEST_LINE) throw new Offence(this.line, LONGEST_LINE + 1, "the line passes the limit of 16 MiB");
    }
    return line.subarray(0, length);
  }

  unexpected(wanted: string): never {
    const byte = this.peek();
    const isVisible = byte > SPACE && byte < 0x7f;
    const found =
      BYTE_NAMES[byte] ?? (isVisible ? quote(String.fromCharCode(byte)) : `the byte 0x${byte.toString(16)}`);
    this.fail(`expected ${wanted}, but found ${found}`);
  }

  fail(reason: string): never {
    throw new Offence(this.line, this.at - this.lineStart + 1, reason);
  }

  private refill(): boolean {
    for (let step = this.chunks.next(); !step.done; step = this.chunks.next()) {
      this.lineStart -= this.at;
      this.bytes = step.value;
      this.at = 0;
      if (this.bytes.length > 0) return true;
    }
    return false;
  }
}
