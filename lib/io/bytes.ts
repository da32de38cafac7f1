import { ZERO } from "./ascii.ts";

export function isDigit(byte: number): boolean {
  return byte >= ZERO && byte <= ZERO + 9;
}

export function joined(first: ArrayLike<number>, second: ArrayLike<number>): Uint8Array {
  const bytes = new Uint8Array(first.length + second.length);
  bytes.set(first);
  bytes.set(second, first.length);
  return bytes;
}

/** A buffer of at least `needed` bytes that starts with the `used` ones of this: itself, if it is large enough. */
export function withRoom(buffer: Uint8Array, used: number, needed: number): Uint8Array {
  if (needed <= buffer.length) return buffer;
  const larger = new Uint8Array(2 * needed);
  larger.set(buffer.subarray(0, used));
  return larger;
}

/** Views of these bytes, in order, none of them longer than `size`. */
export function* inChunks(bytes: Uint8Array, size: number): Iterable<Uint8Array> {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

/**
 * As `target.set(source, at)`. V8 does that a byte at a time if threads share either array, which is several times slower
 * than Node's `fill` with a pattern that fits once.
 */
export function copyInto(target: Uint8Array, at: number, source: Uint8Array): void {
  const isShared = !(source.buffer instanceof ArrayBuffer && target.buffer instanceof ArrayBuffer);
  if (!isShared || source.length === 0 || !globalThis.Buffer) target.set(source, at);
  else Buffer.prototype.fill.call(target, source, at, at + source.length);
}
