import { CHUNK_BYTES } from "../../io/peek.ts";
import type { ByteSource, Range } from "../types.ts";
import type { ReadAt } from "./worker.ts";

/** A batch's text, for threads that read it in several places at once. */
export interface SharedText {
  /** The first offset that can still be read. */
  readonly start: number;
  readAt: ReadAt;
  /** Lets `readAt` have so many bytes from an offset on, and maybe none before it. Returns whether there is news. */
  readAhead(offset: number, bytes: number): Promise<boolean> | boolean;
  /** All that follows an offset, for one thread. */
  from(offset: number): ByteSource;
}

/** A file whose bytes are the text. Each thread reads it for itself. */
export function fileText(readAt: ReadAt): SharedText {
  return {
    start: 0,
    readAt,
    readAhead: () => false,
    *from(offset) {
      const buffer = new Uint8Array(CHUNK_BYTES);
      for (let at = offset, isLast = false; !isLast; at += buffer.length) {
        const read = readAt(buffer, at);
        if (read.length > 0) yield buffer.subarray(0, read.length);
        isLast = read.isLast;
      }
    },
  };
}

export function copyOf(text: SharedText, { start, end }: Range): Uint8Array {
  const copy = new Uint8Array(end - start);
  return copy.subarray(0, text.readAt(copy, start).length);
}
