// A text is counted in blocks of 64 bytes, with a bit for each byte.
import { Buffer } from "../../wasm/kernel/memory";

export const BLOCK: usize = 64;
export const LINE_FEED: u8 = 0x0a;

const room = changetype<Buffer>(memory.data(offsetof<Buffer>()));

@unmanaged
class Count {
  /** Before the last cut. The host reads these three. */
  cutBytes: i32 = 0;
  cutLines: i32 = 0;
  cutScenarios: i32 = 0;
  /** So far. */
  lines: i32 = 0;
  /** 1 if the last block has left a record or a number open. */
  carry: u64 = 0;
  /** All ones inside quotes. */
  quoted: u64 = 0;
  text: usize = 0;
}
export const count = changetype<Count>(memory.data(offsetof<Count>()));

/** Returns where the host is to put the text, which is `shift` bytes past a boundary. */
export function countedRoom(bytes: usize, shift: usize): usize {
  count.text = room.reserve(shift + bytes + BLOCK) + shift;
  return count.text;
}

/** Returns the address of the count. */
export function beginCount(bytes: usize): usize {
  memory.fill(changetype<usize>(count), 0, offsetof<Count>("text"));
  // A CR at the very end may be half of a CRLF.
  store<u8>(count.text + bytes, LINE_FEED);
  return changetype<usize>(count);
}

/** @inline */
export function bitsOf(lanes: v128, at: usize): u64 {
  return (<u64>i8x16.bitmask(lanes)) << at;
}

/**
 * The bits of a block that are text, where `left` bytes remain.
 * @inline
 */
export function bitsWithin(left: usize): u64 {
  return left < BLOCK ? ((<u64>1) << left) - 1 : ~(<u64>0);
}

/**
 * The lanes that end a line: an LF, or a CR that no LF follows.
 * @inline
 */
export function lineBreaksAt(address: usize, lineFeed: v128, carriageReturn: v128): v128 {
  const text = v128.load(address);
  const loneReturn = v128.andnot(i8x16.eq(text, carriageReturn), i8x16.eq(v128.load(address, 1), lineFeed));
  return v128.or(i8x16.eq(text, lineFeed), loneReturn);
}

/** V8 builds a constant vector afresh on each turn of a loop, but keeps a loaded one in its register. */
const BYTES = memory.data<u8>([0x0a, 0x0d, 0x20, 0x22, 0x53, 0x8d]);
export enum Splat {
  LineFeed,
  Return,
  Space,
  Quote,
  /** Adding this makes "-" the lowest signed byte, and "9" the last one under the bound. */
  NumeralShift,
  NumeralBound,
}

/** @inline */
export function splat(which: Splat): v128 {
  return v128.load8_splat(BYTES + which);
}
