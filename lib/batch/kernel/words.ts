// Counts numbers, and reads none of them but each scenario's count of obstacles.
import { BLOCK, bitsOf, bitsWithin, count, lineBreaksAt, Splat, splat } from "./count";

/** The text is taken a window at a time, which fits the first-level cache. */
const WINDOW_BYTES: usize = 16 * 1024;
/** For each block of the window: where numbers start, its line breaks, and how many of each come before it. */
const BLOCK_BYTES: usize = 24;
const BLOCKS = memory.data((WINDOW_BYTES / BLOCK + 1) * BLOCK_BYTES, 16);
const STARTS: usize = 0;
const BREAKS: usize = 8;
const NUMBERS_BEFORE: usize = 16;
const LINES_BEFORE: usize = 20;
const UNKNOWN: i32 = -1;
const MOST_LISTED: i32 = 1 << 26;

@unmanaged
class Walk {
  /** A scenario's numbers but for its obstacles, and which of them counts those: UNKNOWN if none does. */
  width: i32 = 0;
  listedAt: i32 = 0;
  /** The open scenario's first number, counted from the window's first, and how many it has. */
  start: i32 = 0;
  length: i32 = 0;
  scenarios: i32 = 0;
  /** Numbers are looked for in order, from this block on. */
  block: usize = 0;
  /** The address of the window. */
  window: usize = 0;
}
const walk = changetype<Walk>(memory.data(offsetof<Walk>()));

export function countNumbers(bytes: usize, width: i32, listedAt: i32): void {
  walk.width = width;
  walk.listedAt = listedAt;
  walk.start = walk.scenarios = 0;
  walk.length = UNKNOWN;
  for (let start: usize = 0; start < bytes; start += WINDOW_BYTES) {
    walk.window = count.text + start;
    countWindow(min(bytes - start, WINDOW_BYTES));
  }
}

function countWindow(bytes: usize): void {
  const numbers = markBlocks(bytes);
  walk.block = 0;
  if (walk.listedAt === UNKNOWN) {
    const passed = max(numbers - 1 - walk.start, 0) / walk.width;
    walk.scenarios += passed;
    walk.start += passed * walk.width;
  } else walkLists(numbers);
  if (walk.start >= 0 && walk.start < numbers) cutBefore(walk.start);
  walk.start -= numbers;
}

function markBlocks(bytes: usize): i32 {
  const lineFeed = splat(Splat.LineFeed);
  const carriageReturn = splat(Splat.Return);
  const shift = splat(Splat.NumeralShift);
  const bound = splat(Splat.NumeralBound);
  const text = walk.window;
  let numbers = 0;
  let lines = count.lines;
  let carry = count.carry;
  let marks = BLOCKS;
  for (let block: usize = 0; block < bytes; block += BLOCK, marks += BLOCK_BYTES) {
    let breaks: u64 = 0;
    let numerals: u64 = 0;
    for (let at: usize = 0; at < BLOCK; at += 16) {
      breaks |= bitsOf(lineBreaksAt(text + block + at, lineFeed, carriageReturn), at);
      numerals |= bitsOf(i8x16.lt_s(i8x16.add(v128.load(text + block + at), shift), bound), at);
    }
    const inText = bitsWithin(bytes - block);
    const starts = numerals & ~((numerals << 1) | carry) & inText;
    carry = (numerals >> (min(bytes - block, BLOCK) - 1)) & 1;
    store<u64>(marks, starts, STARTS);
    store<u64>(marks, breaks, BREAKS);
    store<i32>(marks, numbers, NUMBERS_BEFORE);
    store<i32>(marks, lines, LINES_BEFORE);
    numbers += <i32>popcnt(starts);
    lines += <i32>popcnt(breaks & inText);
  }
  store<i32>(marks, numbers, NUMBERS_BEFORE);
  count.lines = lines;
  count.carry = carry;
  return numbers;
}

function walkLists(numbers: i32): void {
  for (;;) {
    if (walk.length === UNKNOWN) {
      if (walk.start + walk.listedAt >= numbers) return;
      walk.length = walk.width + 2 * valueAt(walk.window + offsetOf(walk.start + walk.listedAt));
    }
    if (walk.start + walk.length >= numbers) return;
    walk.start += walk.length;
    walk.length = UNKNOWN;
    walk.scenarios++;
  }
}

function valueAt(address: usize): i32 {
  let value = 0;
  for (let at = address; at < address + 16 && value < MOST_LISTED; at++) {
    const digit = <u32>load<u8>(at) - 0x30;
    if (digit > 9) break;
    value = 10 * value + digit;
  }
  return min(value, MOST_LISTED);
}

/** Where in the window one of its numbers starts. */
function offsetOf(number: i32): usize {
  let marks = BLOCKS + walk.block * BLOCK_BYTES;
  for (; load<i32>(marks + BLOCK_BYTES, NUMBERS_BEFORE) <= number; marks += BLOCK_BYTES) walk.block++;
  let starts = load<u64>(marks, STARTS);
  for (let before = load<i32>(marks, NUMBERS_BEFORE); before < number; before++) starts &= starts - 1;
  return walk.block * BLOCK + <usize>ctz(starts);
}

/** White space, a comma, a semicolon or an opening bracket. */
function isSeparator(byte: u32): bool {
  if (byte <= 0x20) return byte === 0x20 || byte === 0x09 || byte === 0x0a || byte === 0x0d;
  return byte === 0x2c || byte === 0x3b || byte === 0x28 || byte === 0x5b;
}

/** Only after a sure separator: a reader that was given half a word would refuse the batch. */
function cutBefore(number: i32): void {
  walk.block = 0;
  const offset = offsetOf(number);
  const address = walk.window + offset;
  if (address === count.text || !isSeparator(load<u8>(address - 1))) return;
  const marks = BLOCKS + walk.block * BLOCK_BYTES;
  count.cutBytes = <i32>(address - count.text);
  count.cutLines = load<i32>(marks, LINES_BEFORE) + <i32>popcnt(load<u64>(marks, BREAKS) & bitsWithin(offset % BLOCK));
  count.cutScenarios = walk.scenarios;
}
