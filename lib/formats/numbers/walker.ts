// Reads numbers a byte at a time, however they were typed. The kernel's scan is for plain digits and spaces;
// this takes over for anything else, and finds the line of a number when a message needs it.

import { LINE_FEED, RETURN, ZERO } from "../../io/ascii.ts";
import { mayBeGrouped, ODD_SPACES, plain, wholeNumber } from "../../io/typed.ts";
import { InvalidBatchError } from "../../model/errors.ts";
import { ENCODING_ADVICE, grouped, quote, UNDECODED } from "../../model/wording.ts";

/** Stands for a number that is negative, is not whole or does not fit 31 bits. Its text says which. */
const OUT_OF_RANGE = -1;
/** A number or a word that goes on for longer is not waited for. */
const MAX_WORD_BYTES = 4096;

const FULL_WIDTH_ZERO = 0xff10;
const MINUS_SIGNS = [0x2d, 0x2212, 0xff0d];
const PLUS_SIGNS = [0x2b, 0xff0b];
/** Spaces, Ctrl-Z, and punctuation in both widths. */
const SEPARATORS = new Set(
  Array.from(` \t\n\r\v\f${ODD_SPACES}\u001a,;()[]{}，、；（）［］｛｝【】`, (character) => character.charCodeAt(0)),
);

export class NumberWalker {
  /** The offset after the number just read, and its line. */
  at: number;
  line: number;
  value = 0;
  start = 0;
  private readonly bytes: Uint8Array;
  private readonly ended: boolean;
  /** Bytes in the character that `peek` last gave. */
  private width = 1;

  /** `ended` says that no more text follows, so a number at the very end is whole. */
  constructor(bytes: Uint8Array, at: number, line: number, ended: boolean) {
    this.bytes = bytes;
    this.at = at;
    this.line = line;
    this.ended = ended;
  }

  /** Reads the next number. Returns false, and stays before what is unfinished, when no whole one is left. */
  next(): boolean {
    if (!this.skipSeparators()) return false;
    this.start = this.at;
    let value = 0;
    let digits = 0;
    let negative = false;
    let isNumber = true;
    let code = this.peek();
    for (; code >= 0; this.at += this.width, code = this.peek()) {
      const digit = code - (code >= FULL_WIDTH_ZERO ? FULL_WIDTH_ZERO : ZERO);
      if (digit >= 0 && digit <= 9) {
        value = value * 10 + digit;
        digits++;
      } else if (SEPARATORS.has(code)) break;
      else if (this.at === this.start && MINUS_SIGNS.includes(code)) negative = true;
      else if (this.at > this.start || !PLUS_SIGNS.includes(code)) isNumber = false;
      if (this.at - this.start >= MAX_WORD_BYTES) this.refuse(isNumber);
    }
    if (code < 0 && !this.ended) {
      this.at = this.start;
      return false;
    }
    if (!isNumber || digits === 0) value = this.decimal();
    this.value = value < 2 ** 31 && value >= 0 && !(negative && value > 0) ? value : OUT_OF_RANGE;
    return true;
  }

  /** The word just read as numpy and spreadsheets write numbers: `8.0` or `8.00e+00`. NaN if it is not surely whole. */
  private decimal(): number {
    const word = plain(this.word());
    if (!/^[-+]?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(word)) this.refuse(false);
    return mayBeGrouped(word) ? Number.NaN : (wholeNumber(word) ?? Number.NaN);
  }

  /** The number just read as it was written, for a message. */
  text(): string {
    return quote(this.word().normalize("NFKC").replace("\u2212", "-")).slice(1, -1);
  }

  /** Returns whether anything follows them. */
  private skipSeparators(): boolean {
    for (let code = this.peek(); code >= 0; this.at += this.width, code = this.peek()) {
      if (code === LINE_FEED) this.line++;
      else if (code === RETURN) {
        if (this.at + 1 === this.bytes.length && !this.ended) return false;
        if (this.bytes[this.at + 1] !== LINE_FEED) this.line++;
      } else if (code !== 0x20 && ((code >= ZERO && code <= ZERO + 9) || !SEPARATORS.has(code))) return true;
    }
    return false;
  }

  /** The next character's code, or -1 if it is not all here. A byte that is not UTF-8 stands for itself. */
  private peek(): number {
    const { bytes, at } = this;
    if (at >= bytes.length) return -1;
    const first = bytes[at];
    this.width = 1;
    if (first < 0xc2 || first >= 0xf0) return first;
    const width = first < 0xe0 ? 2 : 3;
    if (at + width > bytes.length) return this.ended ? first : -1;
    let code = first & (width === 2 ? 0x1f : 0x0f);
    for (let index = at + 1; index < at + width; index++) {
      if ((bytes[index] & 0xc0) !== 0x80) return first;
      code = (code << 6) | (bytes[index] & 0x3f);
    }
    if (code < 0x80) return first;
    this.width = width;
    return code;
  }

  private word(): string {
    return new TextDecoder().decode(this.bytes.subarray(this.start, this.at));
  }

  private refuse(isNumber: boolean): never {
    const word = this.word();
    if (isNumber)
      throw new InvalidBatchError(this.line, `a number passes the limit of ${grouped(MAX_WORD_BYTES)} digits`);
    if (word.includes(UNDECODED) || Array.from(word).some((character) => character < " ")) {
      throw new InvalidBatchError(
        this.line,
        `expected a whole number, but found binary data or text that is not UTF-8: ${ENCODING_ADVICE}`,
      );
    }
    throw new InvalidBatchError(this.line, `expected a whole number, but found ${quote(word)}`);
  }
}
