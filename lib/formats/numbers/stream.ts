import { LINE_FEED, RETURN, SPACE } from "../../io/ascii.ts";
import { copyInto, isDigit } from "../../io/bytes.ts";
import type { Position } from "../../model/block.ts";
import { InvalidBatchError } from "../../model/errors.ts";
import type { Kernel } from "../../wasm/instance.ts";
import type { ReaderCalls } from "../fast-path.ts";
import { NumberWalker } from "./walker.ts";

/** With what is left over from the last window, this fits the kernel's TEXT area. */
export const WINDOW_BYTES = 512 * 1024;
/** The scan reads this far past the text. */
const PADDING_BYTES = 256 + 1;
/** How far back from a window's end to look for a plain place to cut it. */
const CUT_SEARCH_BYTES = 32;
const NUMBERS_PER_CHECKPOINT = 64;
const CHECKPOINT_WORDS = 3;
const NO_BYTES = new Uint8Array(0);

/** A number, where it starts and ends, and how it was written if its value does not say. */
export interface Token extends Position {
  value: number;
  end: number;
  text: string;
}

/** The scanner's areas in one kernel. */
class Scanner {
  readonly call: ReaderCalls;
  readonly address: Record<"TEXT" | "NUMBERS" | "CHECKPOINTS", number>;

  constructor(kernel: Kernel) {
    const call = kernel.calls<ReaderCalls>();
    call.prepareDigitShuffles();
    this.call = call;
    this.address = { TEXT: call.TEXT.value, NUMBERS: call.NUMBERS.value, CHECKPOINTS: call.CHECKPOINTS.value };
  }
}

/** A text's numbers, a window at a time, in the kernel's NUMBERS area. */
export class NumberStream {
  /** The first number not yet used, and how many the window has. */
  next = 0;
  count = 0;
  /** Set when the window's numbers are followed by something that is not one. */
  refusal: InvalidBatchError | undefined;

  private readonly kernel: Kernel;
  private readonly scanner: Scanner;
  /** The start of a number or a character that the last window cut. */
  private unfinished: Uint8Array = NO_BYTES;
  /** The numbers brought over from earlier windows come first, and their text is gone. */
  private carried: Token[] = [];
  private lastUsed: Token;
  private window = { offset: 0, bytes: 0, line: 0, lineBreaks: 0, checkpoints: 0 };
  /** Kept between look-ups, which mostly go forward. `index` is that of the number it read last. */
  private cursor: { walker: NumberWalker; memory: Uint8Array; index: number } | undefined;

  constructor(kernel: Kernel, firstLine: number, offset = 0) {
    this.kernel = kernel;
    this.scanner = kernel.owner(Scanner);
    this.window.line = firstLine;
    this.window.offset = offset;
    this.lastUsed = { value: 0, line: firstLine, offset, end: offset, text: "" };
  }

  get available(): number {
    return this.count - this.next;
  }

  /** No number of the window stands before this. */
  get start(): Position {
    return this.lastUsed;
  }

  /** Where the window's text ends. */
  get end(): Position {
    const { offset, bytes, line, lineBreaks } = this.window;
    return { offset: offset + bytes, line: line + lineBreaks };
  }

  private get address(): number {
    return this.scanner.address.NUMBERS + this.next * 4;
  }

  /** The number so many after the next. */
  peek(ahead: number): number {
    return this.kernel.words[this.address / 4 + ahead];
  }

  /** The next so many, until the kernel is called. */
  values(count: number): Int32Array {
    return this.kernel.words.subarray(this.address / 4, this.address / 4 + count);
  }

  /** Where the number so many after the next stands. -1 asks for the one last used. */
  token(ahead: number): Token {
    const index = this.next + ahead;
    if (index < this.carried.length) return index < 0 ? this.lastUsed : this.carried[index];
    const walker = this.walkTo(index);
    const value = this.peek(ahead);
    const { offset } = this.window;
    const text = value < 0 ? walker.text() : `${value}`;
    return { value, line: walker.line, offset: offset + walker.start, end: offset + walker.at, text };
  }

  /** The same for a number that must be whole. Throws `InvalidBatchError`. */
  wholeToken(ahead: number): Token {
    const token = this.token(ahead);
    if (token.value >= 0 || /^[-+]?\d+…?$/.test(token.text)) return token;
    throw new InvalidBatchError(token.line, `expected a whole number, but found "${token.text}"`);
  }

  /** Moves on to the next window of at most WINDOW_BYTES. The few numbers not yet used are kept. */
  feed(chunk: Uint8Array, ended: boolean): void {
    this.carryOver();
    const { bytes } = this.kernel;
    const { address } = this.scanner;
    const text = bytes.subarray(address.TEXT, address.TEXT + this.unfinished.length + chunk.length);
    text.set(this.unfinished);
    copyInto(text, this.unfinished.length, chunk);
    if (!this.scanQuickly(text, ended)) this.scanCarefully(text, ended);
  }

  private carryOver(): void {
    const lastUsed = this.token(-1);
    const carried: Token[] = [];
    for (let ahead = 0; ahead < this.available; ahead++) carried.push(this.token(ahead));
    const first = this.address / 4;
    this.kernel.words.copyWithin(this.scanner.address.NUMBERS / 4, first, first + carried.length);
    this.lastUsed = lastUsed;
    this.carried = carried;
    this.count = carried.length;
    this.next = 0;
    this.cursor = undefined;
    this.window.offset += this.window.bytes;
    this.window.line += this.window.lineBreaks;
  }

  private scanQuickly(text: Uint8Array, ended: boolean): boolean {
    const { bytes } = this.kernel;
    const { address, call } = this.scanner;
    const cut = ended ? text.length : plainCut(text);
    if (cut < 0) return false;
    const unfinished = text.slice(cut);
    bytes.fill(SPACE, address.TEXT + cut, address.TEXT + cut + PADDING_BYTES);
    const count = call.scan(cut, this.count);
    if (count < 0) {
      text.set(unfinished, cut);
      return false;
    }
    this.count = count;
    this.unfinished = unfinished;
    this.window.bytes = cut;
    this.window.lineBreaks = call.scannedLineBreaks();
    this.window.checkpoints = call.scannedCheckpoints();
    return true;
  }

  private scanCarefully(text: Uint8Array, ended: boolean): void {
    const { words } = this.kernel;
    const { address } = this.scanner;
    const walker = new NumberWalker(text, 0, this.window.line, ended);
    let checkpoints = 0;
    try {
      for (let read = 0; ; read++) {
        if (read % NUMBERS_PER_CHECKPOINT === 0) {
          const checkpoint = [walker.at, this.count, walker.line - this.window.line];
          words.set(checkpoint, address.CHECKPOINTS / 4 + CHECKPOINT_WORDS * checkpoints++);
        }
        if (!walker.next()) break;
        words[address.NUMBERS / 4 + this.count++] = walker.value;
      }
    } catch (error) {
      if (!(error instanceof InvalidBatchError)) throw error;
      this.refusal = error;
    }
    this.unfinished = text.slice(walker.at);
    this.window.bytes = walker.at;
    this.window.lineBreaks = walker.line - this.window.line;
    this.window.checkpoints = checkpoints;
  }

  private walkTo(index: number): NumberWalker {
    const { cursor } = this;
    const usable = cursor?.memory === this.kernel.bytes && index >= cursor.index;
    const from = usable && index - cursor.index < NUMBERS_PER_CHECKPOINT ? cursor : this.checkpointBefore(index);
    for (; from.index < index; from.index++) from.walker.next();
    this.cursor = from;
    return from.walker;
  }

  /** A checkpoint is three words: an offset in the window, and the numbers and the line breaks before it. */
  private checkpointBefore(index: number): NonNullable<typeof this.cursor> {
    const { bytes, words } = this.kernel;
    const { address } = this.scanner;
    const word = (checkpoint: number, field: number): number =>
      words[address.CHECKPOINTS / 4 + CHECKPOINT_WORDS * checkpoint + field];
    let low = 0;
    for (let high = this.window.checkpoints - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (word(middle, 1) <= index) low = middle;
      else high = middle - 1;
    }
    const text = bytes.subarray(address.TEXT, address.TEXT + this.window.bytes);
    // The scan may have left it on the last digit of a number.
    let at = word(low, 0);
    while (isDigit(text[at]) && isDigit(text[at - 1])) at--;
    const walker = new NumberWalker(text, at, this.window.line + word(low, 2), true);
    return { walker, memory: bytes, index: word(low, 1) - 1 };
  }
}

/** The last place where the text can be cut between numbers and not within a line break; -1 if none is near its end. */
function plainCut(text: Uint8Array): number {
  for (let cut = text.length; cut > text.length - CUT_SEARCH_BYTES; cut--) {
    const before = text[cut - 1];
    if (cut === 0 || (before <= SPACE && before !== RETURN)) return cut;
    if (before === RETURN && cut < text.length && text[cut] !== LINE_FEED) return cut;
  }
  return -1;
}
