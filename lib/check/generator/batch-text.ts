import { SPACE, ZERO } from "../../io/ascii.ts";
import { indexOf, type ProblemFormat, squareOf, type TestCase } from "./test-case.ts";

const CHUNK_BYTES = 256 * 1024;
const LONGEST_NUMBER = 10;
const NEWLINE = 0x0a;

/** Writes `count` scenarios as a batch, in the exact form that the validator asks for. A chunk is only lent to `write`. */
export function writeBatch(
  format: ProblemFormat,
  count: number,
  next: () => TestCase,
  write: (bytes: Uint8Array) => void,
): void {
  const out = new Chunks(write);
  if (format === "classic" || format === "xiangqi") out.number(count, NEWLINE);
  for (let index = 0; index < count; index++) WRITERS[format](next(), out, index);
  out.flush();
}

export function batchText(format: ProblemFormat, tests: readonly TestCase[]): string {
  const decoder = new TextDecoder();
  let [text, taken] = ["", 0];
  writeBatch(
    format,
    tests.length,
    () => tests[taken++],
    (bytes) => {
      text += decoder.decode(bytes);
    },
  );
  return text;
}

const WRITERS: Record<ProblemFormat, (test: TestCase, out: Chunks, index: number) => void> = {
  classic({ rows, from, to }, out) {
    out.number(rows, NEWLINE);
    out.pair(from[0], from[1], NEWLINE);
    out.pair(to[0], to[1], NEWLINE);
  },
  xiangqi({ rows, columns, from, to, blocked }, out) {
    out.pair(rows, columns, SPACE);
    out.number(blocked.length, SPACE);
    out.pair(from[0] + 1, from[1] + 1, SPACE);
    out.pair(to[0] + 1, to[1] + 1, NEWLINE);
    for (const index of blocked) out.pair(Math.floor(index / columns) + 1, (index % columns) + 1, NEWLINE);
  },
  grid(test, out, index) {
    out.text(`${index > 0 ? "\n" : ""}${test.rows} ${test.columns}\n`);
    for (const row of drawing(test)) out.text(`${row.join("")}\n`);
  },
  jsonl(test, out) {
    const { rows, columns, from, to, horse } = test;
    const blocked = test.blocked.map((index) => squareOf(test, index));
    out.text(`${JSON.stringify({ board: [rows, columns], piece: horse ? "horse" : "knight", from, to, blocked })}\n`);
  },
};

/** The board's symbols, row by row. */
export function* drawing(test: TestCase): Iterable<string[]> {
  const { rows, columns } = test;
  const isBlocked = new Uint8Array(rows * columns);
  for (const index of test.blocked) isBlocked[index] = 1;
  const [from, to] = [indexOf(test, test.from), indexOf(test, test.to)];
  for (let first = 0; first < isBlocked.length; first += columns) {
    const row: string[] = [];
    for (let at = first; at < first + columns; at++)
      row.push(at === from ? "K" : at === to ? "T" : ".#"[isBlocked[at]]);
    yield row;
  }
}

class Chunks {
  private readonly bytes = new Uint8Array(CHUNK_BYTES + LONGEST_NUMBER + 1);
  private readonly write: (bytes: Uint8Array) => void;
  private length = 0;

  constructor(write: (bytes: Uint8Array) => void) {
    this.write = write;
  }

  /** A whole number below 2^31, and the byte after it. */
  number(value: number, after: number): void {
    const { bytes } = this;
    let end = this.length + 1;
    for (let power = 10; power <= value; power *= 10) end++;
    for (let at = end - 1, rest = value | 0; at >= this.length; at--, rest = (rest / 10) | 0) {
      bytes[at] = ZERO + (rest % 10);
    }
    bytes[end] = after;
    this.length = end + 1;
    if (end >= CHUNK_BYTES) this.flush();
  }

  pair(first: number, second: number, after: number): void {
    this.number(first, SPACE);
    this.number(second, after);
  }

  text(ascii: string): void {
    for (let at = 0; at < ascii.length; at++) {
      this.bytes[this.length++] = ascii.charCodeAt(at);
      if (this.length >= CHUNK_BYTES) this.flush();
    }
  }

  flush(): void {
    if (this.length > 0) this.write(this.bytes.subarray(0, this.length));
    this.length = 0;
  }
}
