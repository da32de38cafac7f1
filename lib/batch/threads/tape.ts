// A text that can be read only once, from a pipe or a decoder. Its last stretch is kept in a ring that threads share.

import { copyInto, inChunks } from "../../io/bytes.ts";
import { CHUNK_BYTES } from "../../io/peek.ts";
import type { SharedText } from "./text.ts";
import { LONGEST_SHARD_BYTES, type ReadAt } from "./worker.ts";

const RING_BYTES = 2 * LONGEST_SHARD_BYTES;
/** Before the ring stand the offset where the text in it ends, and the state of the source. */
const [END, STATE, HEAD_BYTES] = [0, 1, 64];
const [GOES_ON, ENDED, FAILED] = [0n, 1n, 2n];

/** The parts of the ring that hold so many bytes from an offset. */
function partsOf(memory: SharedArrayBuffer, offset: number, bytes: number): Uint8Array[] {
  const start = offset % RING_BYTES;
  const first = Math.min(bytes, RING_BYTES - start);
  return [new Uint8Array(memory, HEAD_BYTES + start, first), new Uint8Array(memory, HEAD_BYTES, bytes - first)];
}

export function readTape(memory: SharedArrayBuffer): ReadAt {
  const head = new BigInt64Array(memory, 0, 2);
  return (target, offset) => {
    // In this order, so that a source which has ended has its final length.
    const [state, end] = [Atomics.load(head, STATE), Number(Atomics.load(head, END))];
    const length = Math.min(target.length, end - offset);
    const [first, second] = partsOf(memory, offset, length);
    copyInto(target, 0, first);
    copyInto(target, first.length, second);
    const isAll = offset + length === end;
    return { length, isLast: isAll && state === ENDED, hasFailed: isAll && state === FAILED };
  };
}

export class Tape implements SharedText {
  readonly memory = new SharedArrayBuffer(HEAD_BYTES + RING_BYTES);
  readonly readAt = readTape(this.memory);
  start: number;
  /** How far the source has been read. */
  end: number;
  /** While it is false, chunks pass by uncopied. */
  isRecording = true;
  private readonly head = new BigInt64Array(this.memory, 0, 2);
  private readonly source: AsyncGenerator<Uint8Array>;
  /** What the source threw. It is thrown again for whoever reads that far with `from`. */
  private failure: unknown;

  constructor(source: AsyncIterable<Uint8Array>, start: number) {
    this.source = (async function* () {
      for await (const chunk of source) yield* inChunks(chunk, CHUNK_BYTES);
    })();
    this.start = this.end = start;
  }

  get isSpent(): boolean {
    return this.head[STATE] !== GOES_ON;
  }

  async readAhead(offset: number, bytes: number): Promise<boolean> {
    const end = offset + Math.min(bytes, RING_BYTES - CHUNK_BYTES);
    const hasNews = this.end < end && !this.isSpent;
    while (this.end < end && (await this.next()));
    return hasNews;
  }

  async *from(offset: number): AsyncGenerator<Uint8Array> {
    yield* partsOf(this.memory, offset, this.end - offset).filter(({ length }) => length > 0);
    for (let chunk = await this.next(); chunk; chunk = await this.next()) yield chunk;
    if (this.head[STATE] === FAILED) throw this.failure;
  }

  async close(): Promise<void> {
    await this.source.return(undefined);
  }

  private async next(): Promise<Uint8Array | undefined> {
    if (this.isSpent) return undefined;
    try {
      const { done, value } = await this.source.next();
      if (!done) return this.record(value);
      Atomics.store(this.head, STATE, ENDED);
    } catch (error) {
      this.failure = error;
      Atomics.store(this.head, STATE, FAILED);
    }
    return undefined;
  }

  private record(chunk: Uint8Array): Uint8Array {
    if (this.isRecording) {
      const [first, second] = partsOf(this.memory, this.end, chunk.length);
      copyInto(first, 0, chunk.subarray(0, first.length));
      copyInto(second, 0, chunk.subarray(first.length));
    }
    this.end += chunk.length;
    this.start = this.isRecording ? Math.max(this.start, this.end - RING_BYTES) : this.end;
    Atomics.store(this.head, END, BigInt(this.end));
    return chunk;
  }
}
