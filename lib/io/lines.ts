import type { Position } from "../model/block.ts";
import { InvalidBatchError } from "../model/errors.ts";
import { CTRL_Z, DELETE, LINE_FEED, RETURN } from "./ascii.ts";
import { copyInto, withRoom } from "./bytes.ts";
import { mebibytes, READ_LIMITS } from "./limits.ts";

/** Few enough blocks that the code around them is never worth optimising, and each fits the second-level cache. */
const BLOCK_BYTES = 256 * 1024;
/** Decoding this much at once costs far less than decoding each line. */
const DECODED_BYTES = 64 * 1024;
const NOTHING: Uint8Array = new Uint8Array(0);

/** Cuts UTF-8, given in any chunks, into lines that end with LF, CRLF or CR. */
export class Lines {
  /** The number of the line that `next` gave last. */
  line: number;
  /** The block of whole lines in hand, and where the next line starts in it. */
  bytes = NOTHING;
  start = 0;
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  private unread = NOTHING;
  private ended = false;
  /** The start of a line whose end has not come yet. */
  private unfinished = NOTHING;
  private unfinishedBytes = 0;
  /** A stretch of the block as text, once a line of it has been asked for. */
  private decoded: { start: number; end: number; text: string } | undefined;
  private bytesBefore: number;

  constructor(firstLine: number, offset = 0) {
    this.bytesBefore = offset;
    this.line = firstLine - 1;
  }

  /** Call `next` until it has no more before `bytes` is overwritten. */
  feed(bytes: Uint8Array): void {
    this.unread = bytes;
  }

  end(): void {
    this.ended = true;
  }

  /** Whether a whole line is at hand, in `bytes`. */
  hasNext(): boolean {
    return this.start < this.bytes.length || this.nextBlock();
  }

  /** The next whole line, without its ending or a closing Ctrl-Z. */
  next(): string | undefined {
    if (!this.hasNext()) return undefined;
    const { bytes, start } = this;
    let end = start;
    while (end < bytes.length && !endsLine(bytes[end])) end++;
    if (end - start > READ_LIMITS.recordBytes) this.refuseLongLine();
    const isPair = bytes[end] === RETURN && bytes[end + 1] === LINE_FEED;
    this.skip(Math.min(end + (isPair ? 2 : 1), bytes.length) - start, 1);
    while (end > start && bytes[end - 1] === CTRL_Z) end--;
    return this.textOf(start, end);
  }

  /** Passes over lines that the caller has read from `bytes` by itself. */
  skip(bytes: number, lines: number): void {
    this.start += bytes;
    this.line += lines;
  }

  /** Where the line after the last one given starts. */
  position(): Position {
    return { offset: this.bytesBefore + this.start, line: this.line + 1 };
  }

  private textOf(start: number, end: number): string {
    const decode = (last: number): string => this.decoder.decode(this.bytes.subarray(start, last));
    if (!this.decoded || this.decoded.end < end) {
      let last = Math.min(Math.max(start + DECODED_BYTES, end), this.bytes.length);
      while (last > end && this.bytes[last - 1] > DELETE) last--;
      this.decoded = { start, end: last, text: decode(last) };
    }
    const { decoded } = this;
    // Where each byte is a character, the text can be cut where its bytes are.
    return decoded.text.length === decoded.end - decoded.start
      ? decoded.text.slice(start - decoded.start, end - decoded.start)
      : decode(end);
  }

  /** Only a line that straddles two chunks is copied. */
  private nextBlock(): boolean {
    while (this.unread.length > 0) {
      const block = this.unread.subarray(0, BLOCK_BYTES);
      const whole = (this.unfinishedBytes > 0 && block.indexOf(LINE_FEED) + 1) || wholeLineBytes(block);
      if (whole > 0 && this.unfinishedBytes === 0) {
        this.unread = this.unread.subarray(whole);
        return this.open(block.subarray(0, whole));
      }
      const wasFinished = this.unfinished[this.unfinishedBytes - 1] === RETURN;
      if (whole === 0 && wasFinished) return this.open();
      this.append(whole === 0 ? block : block.subarray(0, whole));
      if (whole > 0) return this.open();
      if (this.unfinishedBytes > READ_LIMITS.recordBytes + 1) this.refuseLongLine();
    }
    return this.ended && this.unfinishedBytes > 0 && this.open();
  }

  private append(bytes: Uint8Array): void {
    const length = this.unfinishedBytes + bytes.length;
    this.unfinished = withRoom(this.unfinished, this.unfinishedBytes, length);
    copyInto(this.unfinished, this.unfinishedBytes, bytes);
    this.unfinishedBytes = length;
    this.unread = this.unread.subarray(bytes.length);
  }

  private open(bytes = this.unfinished.subarray(0, this.unfinishedBytes)): true {
    this.bytesBefore += this.bytes.length;
    this.bytes = bytes;
    this.decoded = undefined;
    this.unfinishedBytes = this.start = 0;
    return true;
  }

  private refuseLongLine(): never {
    throw new InvalidBatchError(
      this.line + 1,
      `the line is longer than the limit of ${mebibytes(READ_LIMITS.recordBytes)}`,
    );
  }
}

function endsLine(code: number): boolean {
  return code === LINE_FEED || code === RETURN;
}

/** How many of the bytes are whole lines. A CR at the very end may be half of a CRLF, so it waits. */
function wholeLineBytes(bytes: Uint8Array): number {
  let end = bytes.length - (bytes.at(-1) === RETURN ? 1 : 0);
  while (end > 0 && !endsLine(bytes[end - 1])) end--;
  return end;
}
