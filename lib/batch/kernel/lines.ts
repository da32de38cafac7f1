// Counts lines, and those of them that end a record.
import { BLOCK, bitsOf, bitsWithin, count, LINE_FEED, lineBreaksAt, Splat, splat } from "./count";

/** A lane counts up to 255. */
const STRETCH: usize = 32 * BLOCK;

export function countLines(bytes: usize, hasQuotes: bool): void {
  for (let start: usize = 0; start < bytes; start += STRETCH) {
    const end = min(start + STRETCH, bytes);
    const mayBePlain = end < bytes && count.carry !== 0 && count.quoted === 0;
    const lines = !mayBePlain ? 0 : hasQuotes ? plainLines(start, true) : plainLines(start, false);
    if (lines > 0) passLines(end, lines);
    else countBlocks(start, end, hasQuotes);
  }
}

/**
 * The line feeds of a stretch if each ends a record and is followed by the start of another, or else 0. A lone CR among
 * them is so rare that it is left to be a wrong guess.
 * @inline
 */
function plainLines(start: usize, hasQuotes: bool): i32 {
  const lineFeed = splat(Splat.LineFeed);
  const space = splat(Splat.Space);
  const quote = splat(Splat.Quote);
  let sums = i8x16.splat(0);
  let odd = sums;
  for (let at = count.text + start, end = at + STRETCH; at < end; at += 32) {
    const low = v128.load(at);
    const high = v128.load(at, 16);
    const lowBreaks = i8x16.eq(low, lineFeed);
    const highBreaks = i8x16.eq(high, lineFeed);
    sums = i8x16.sub(sums, i8x16.add(lowBreaks, highBreaks));
    odd = v128.or(odd, v128.andnot(lowBreaks, i8x16.gt_s(v128.load(at, 1), space)));
    odd = v128.or(odd, v128.andnot(highBreaks, i8x16.gt_s(v128.load(at, 17), space)));
    if (hasQuotes) odd = v128.or(odd, v128.or(i8x16.eq(low, quote), i8x16.eq(high, quote)));
  }
  if (v128.any_true(odd)) return 0;
  const quarters = i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(sums));
  const halves = i64x2.extract_lane(quarters, 0) + i64x2.extract_lane(quarters, 1);
  return <i32>(halves + (halves >> 32));
}

function passLines(end: usize, lines: i32): void {
  let cut = end;
  while (load<u8>(count.text + cut - 1) !== LINE_FEED) cut--;
  count.lines += lines;
  count.cutLines = count.lines;
  count.cutScenarios += lines;
  count.cutBytes = <i32>cut;
}

function countBlocks(first: usize, end: usize, hasQuotes: bool): void {
  const start = count.text;
  const lineFeed = splat(Splat.LineFeed);
  const carriageReturn = splat(Splat.Return);
  const space = splat(Splat.Space);
  const quote = splat(Splat.Quote);
  for (let block = first; block < end; block += BLOCK) {
    let breaks: u64 = 0;
    let blanks: u64 = 0;
    let quotes: u64 = 0;
    for (let at: usize = 0; at < BLOCK; at += 16) {
      const text = v128.load(start + block + at);
      breaks |= bitsOf(lineBreaksAt(start + block + at, lineFeed, carriageReturn), at);
      blanks |= bitsOf(i8x16.le_u(text, space), at);
      if (hasQuotes) quotes |= bitsOf(i8x16.eq(text, quote), at);
    }
    const inText = bitsWithin(end - block);
    countBlock(<i32>block, breaks & inText, ~blanks & inText, quotes & inText);
  }
}

/** @inline */
function countBlock(offset: i32, breaks: u64, visible: u64, quotes: u64): void {
  let quoted = count.quoted;
  if (quotes !== 0) {
    for (let shift: u64 = 1; shift < BLOCK; shift <<= 1) quotes ^= quotes << shift;
    quoted ^= quotes;
    count.quoted = <u64>(<i64>quoted >> 63);
  }
  const ends = breaks & ~quoted;
  // Adding a visible byte's bit to the run of ones that it stands in carries into the line break after them.
  const sum = ~ends + visible;
  const carried = sum + count.carry;
  count.carry = <u64>(sum < visible || carried < sum);
  const records = carried & ends;
  if (records !== 0) {
    count.cutScenarios += <i32>popcnt(records);
    count.cutBytes = offset + <i32>(BLOCK - clz(records));
    count.cutLines = count.lines + <i32>popcnt(breaks << clz(records));
  }
  count.lines += <i32>popcnt(breaks);
}
