import { InvalidBatchError } from "../model/errors.ts";
import { LINE_FEED } from "./ascii.ts";
import { DamagedData, inflate } from "./inflate.ts";
import { mebibytes, READ_LIMITS } from "./limits.ts";

/** More than a header or a stored block takes: this much input with no text in it is no batch. */
const BARREN_BYTES = 96 * 1024;

/** Unpacks gzip of any number of members. Text packed too tightly is held back, so a bomb costs no solving. */
export async function* gunzip(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { gzipStretchBytes, gzipRatio } = READ_LIMITS;
  const held: Uint8Array[] = [];
  let heldBytes = 0;
  /** How much input had been read when text was last given out, and when any last came. */
  let givenAt = 0;
  let textAt = 0;
  /** The line that the text given out so far ends on. */
  let line = 1;
  try {
    for await (const { texts, offset } of inflate(chunks)) {
      if (texts.length === 0) {
        if (offset - textAt > BARREN_BYTES) throw new DamagedData();
        continue;
      }
      textAt = offset;
      held.push(...texts);
      for (const text of texts) heldBytes += text.length;
      if (heldBytes <= (offset - givenAt) * gzipRatio) {
        givenAt = offset;
        heldBytes = 0;
        line += countLineFeeds(held);
        yield* held.splice(0);
      } else if (heldBytes > gzipStretchBytes) {
        const limit = `more than ${mebibytes(gzipStretchBytes)} at over ${gzipRatio} times its packed size`;
        throw new InvalidBatchError(line, `the gzip data passes the limit: it unpacks to ${limit}; send it unpacked`);
      }
    }
  } catch (error) {
    if (!(error instanceof DamagedData)) throw error;
    throw new InvalidBatchError(line + countLineFeeds(held), "the gzip data is cut short or damaged");
  }
  yield* held;
}

function countLineFeeds(texts: Uint8Array[]): number {
  let count = 0;
  for (const text of texts) {
    const start = -text.byteOffset & 3;
    const words = Math.max(0, text.length - start) >> 2;
    if (words > 0) count += countInWords(new Int32Array(text.buffer, text.byteOffset + start, words));
    for (const byte of [...text.subarray(0, start), ...text.subarray(start + 4 * words)])
      count += +(byte === LINE_FEED);
  }
  return count;
}

function countInWords(words: Int32Array): number {
  let count = 0;
  for (let at = 0; at < words.length; at++) {
    // A line feed becomes 0, the only byte that has no top bit and gains none by adding 127.
    const word = words[at] ^ 0x0a0a0a0a;
    const marks = ~(((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) & 0x80808080;
    count = (count + (Math.imul(marks >>> 7, 0x01010101) >>> 24)) | 0;
  }
  return count;
}
