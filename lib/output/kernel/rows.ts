// The fast path of every output: writes the block's answers by filling in templates, and so knows no output itself.
import { block, columnAt, isUsed, List, PAIR, paths, text, valueAt } from "../../model/kernel/block";
import {
  FLAGS,
  FROM_ROW,
  HAS_DETAILS,
  ID_BYTES,
  ID_IS_NUMBER,
  ID_START,
  MAX_PIECES,
  MOVES,
  PATH_START,
  PIECE,
  SOURCE_BYTES,
  SOURCE_START,
  TO_ROW,
} from "../../model/kernel/columns";
import { THOUSAND, writeNumber, writeThreeDigits } from "./digits";
import { Slot, STEP_BYTES, STEP_TEXT_BYTES } from "./slots";

const QUOTE: u32 = 0x22;
const APOSTROPHE: u32 = 0x27;
const COMMA: u32 = 0x2c;
const SEMICOLON: u32 = 0x3b;
const BACKSLASH: u32 = 0x5c;
const FIRST_FILE: i32 = 0x61;
/** Two coordinates with their signs and punctuation. */
const SQUARE_BYTES: usize = 26;
const WORD: usize = 8;

const output = changetype<List>(memory.data(offsetof<List>()));
const templates = changetype<List>(memory.data(offsetof<List>()));
/** For each piece, where its template starts for an answer with a route, and for one without. */
const TEMPLATE_STARTS = memory.data(MAX_PIECES * 8, 16);
/** The digits of a scenario's number before its last three. */
const THOUSANDS = memory.data(32, 16);

/** How squares are written. Each sign is one byte, or 0 for none. */
@unmanaged
class Style {
  origin: i32 = 0;
  byName: bool = false;
  open: u32 = 0;
  between: u32 = 0;
  close: u32 = 0;
  separator: u32 = 0;
  templates: i32 = 0;
}
const style = changetype<Style>(memory.data(offsetof<Style>()));

export function beginAnswers(origin: i32, byName: bool, open: u32, between: u32, close: u32, separator: u32): void {
  style.origin = origin;
  style.byName = byName;
  style.open = open;
  style.between = between;
  style.close = close;
  style.separator = separator;
  style.templates = 0;
  output.length = templates.length = 0;
}

/** Returns where the host is to put the next template, of so many steps. */
export function addTemplate(steps: i32): usize {
  store<usize>(TEMPLATE_STARTS + (style.templates++ << 2), templates.length);
  const start = templates.room(steps * STEP_BYTES);
  templates.length += steps * STEP_BYTES;
  return start;
}

export function outputAddress(): usize {
  return output.start;
}

export function outputBytes(): usize {
  return output.length;
}

export function setOutputBytes(bytes: usize): void {
  output.length = bytes;
}

export function outputRoom(bytes: usize): usize {
  return output.room(bytes);
}

/**
 * Writes the rows from `first`, whose scenario's number is `thousands` and `units`, until the output has `limit` bytes.
 * It stops before a row with details. Returns the first that it did not write.
 */
export function writeRows(first: i32, end: i32, answers: i32, thousands: i32, units: u32, limit: usize): i32 {
  let row = first;
  for (let last = first; row === last && row < end; thousands++, units = 0) {
    last = min(end, row + <i32>(THOUSAND - units));
    row = writeThousand(row, last, answers, thousands, units, limit);
  }
  return row;
}

/** The same for rows whose numbers differ only in their last three digits. */
function writeThousand(first: i32, end: i32, answers: i32, thousands: i32, units: u32, limit: usize): i32 {
  // The templates' size bounds their texts, and what the slots of a fixed size add.
  output.reserve(limit + 2 * templates.length, output.length);
  if (output.length >= limit) return first;
  const thousandsBytes: usize = thousands === 0 ? 0 : writeNumber(THOUSANDS, thousands) - THOUSANDS;
  if (!isUsed(FLAGS) && !isUsed(PIECE)) {
    const lead = slotOf(templateOf(0, 0));
    if (lead === Slot.Moves && isPlain(0, 0) && (answers === 1 || isPlain(1, 0)))
      return writeBareRows(first, end, answers);
    const isNumbered = (lead === Slot.JsonId || lead === Slot.CsvId) && thousandsBytes - 1 < WORD && !isUsed(ID_BYTES);
    if (answers === 1 && (isNumbered || lead === Slot.Source) && isPlain(0, STEP_BYTES)) {
      return writeLedRows(first, end, units, isNumbered ? thousandsBytes : 0);
    }
  }
  const hasFlags = isUsed(FLAGS);
  const hasPieces = isUsed(PIECE);
  const hasIds = isUsed(ID_BYTES);
  let out = output.start + output.length;
  let row = first;
  for (; row < end && out - output.start < limit; row++, units++) {
    if (hasFlags && valueAt(FLAGS, row) & HAS_DETAILS) break;
    let answer = 0;
    do {
      const moves = valueAt(MOVES + answer, row);
      const piece = hasPieces ? valueAt(PIECE, row) : answer;
      for (let step = templateOf(piece, moves); ; step += STEP_BYTES) {
        out = writeText(out, step);
        const slot = slotOf(step);
        if (slot === Slot.End) break;
        if (slot === Slot.Moves) out = writeNumber(out, moves);
        else if (slot > Slot.Moves) out = writeSquares(out, slot, row, answer);
        else if (slot === Slot.Nothing) continue;
        else if (slot === Slot.Source) out = writeSource(out, row);
        else if (hasIds && valueAt(ID_BYTES, row) !== 0) out = writeId(out, row, slot === Slot.JsonId);
        else if (thousandsBytes === 0) out = writeNumber(out, units);
        else {
          v128.store(out, v128.load(THOUSANDS));
          out = writeThreeDigits(out + thousandsBytes, units);
        }
      }
    } while (++answer < answers);
  }
  output.length = out - output.start;
  return row;
}

/** @inline */
function templateOf(piece: i32, moves: i32): usize {
  return templates.start + load<usize>(((piece << 1) | (moves >>> 31)) << 2, TEMPLATE_STARTS);
}

/** @inline */
function textBytesOf(step: usize): usize {
  return load<u8>(step, STEP_TEXT_BYTES);
}

/** @inline */
function slotOf(step: usize): i32 {
  return load<u8>(step, STEP_TEXT_BYTES + 1);
}

/** @inline */
function writeText(out: usize, step: usize): usize {
  v128.store(out, v128.load(step));
  v128.store(out, v128.load(step, 16), 16);
  return out + textBytesOf(step);
}

/** @inline */
function writeWord(out: usize, step: usize): usize {
  store<u64>(out, load<u64>(step));
  return out + textBytesOf(step);
}

/**
 * Whether a piece's templates, from so many bytes in, are a text, the moves and a text; and one text without a route.
 * The first text and the last must fit a word.
 */
function isPlain(piece: i32, lead: usize): bool {
  const step = templateOf(piece, 0) + lead;
  const hasEnd = slotOf(step) === Slot.Moves && slotOf(step + STEP_BYTES) === Slot.End;
  const before = textBytesOf(templateOf(piece, 0));
  const areShort = before <= (lead > 0 ? WORD : 0) && hasEnd && textBytesOf(step + STEP_BYTES) <= WORD;
  return areShort && slotOf(templateOf(piece, -1) + lead) === Slot.End;
}

/**
 * `step` is the one after the moves.
 * @inline
 */
function writeMoves(out: usize, moves: i32, step: usize, withoutRoute: usize): usize {
  return moves < 0 ? writeText(out, withoutRoute) : writeWord(writeNumber(out, moves), step);
}

/** The loop above for plain text, with nothing to decide but whether there is a route. */
function writeBareRows(first: i32, end: i32, answers: i32): i32 {
  const step = templateOf(0, 0) + STEP_BYTES;
  const withoutRoute = templateOf(0, -1);
  const last = columnAt(MOVES) + (end << 2);
  let out = output.room((end - first) * answers * STEP_BYTES);
  let at = columnAt(MOVES) + (first << 2);
  if (answers === 1) {
    for (; at < last; at += 4) out = writeMoves(out, load<i32>(at), step, withoutRoute);
  } else {
    const secondStep = templateOf(1, 0) + STEP_BYTES;
    const secondWithoutRoute = templateOf(1, -1);
    for (const stride = block.stride; at < last; at += 4) {
      out = writeMoves(out, load<i32>(at), step, withoutRoute);
      out = writeMoves(out, load<i32>(at + stride), secondStep, secondWithoutRoute);
    }
  }
  output.length = out - output.start;
  return end;
}

/** The same for rows that start with their number, whose thousands take so many bytes, or else with their source. */
function writeLedRows(first: i32, end: i32, units: u32, thousandsBytes: usize): i32 {
  const step = templateOf(0, 0);
  const withoutRoute = templateOf(0, -1) + STEP_BYTES;
  const last = columnAt(MOVES) + (end << 2);
  const toSource = columnAt(SOURCE_START) - columnAt(MOVES);
  const sourceBytes = valueAt(SOURCE_START, end - 1) + valueAt(SOURCE_BYTES, end - 1) - valueAt(SOURCE_START, first);
  let out = output.room((end - first) * 3 * STEP_BYTES + sourceBytes);
  for (let at = columnAt(MOVES) + (first << 2); at < last; at += 4, units++) {
    if (thousandsBytes === 0) {
      out = copy(out, text.start + load<u32>(at + toSource), load<u32>(at + toSource + block.stride));
    } else {
      out = writeWord(out, step);
      store<u64>(out, load<u64>(THOUSANDS));
      out = writeThreeDigits(out + thousandsBytes, units);
    }
    const moves = load<i32>(at);
    if (moves >= 0) out = writeText(out, step + STEP_BYTES);
    out = writeMoves(out, moves, step + 2 * STEP_BYTES, withoutRoute);
  }
  output.length = out - output.start;
  return end;
}

/**
 * Makes room at `out` for a slot of so many bytes and the rest of its row. Returns where `out` is then.
 * @inline
 */
function roomAt(out: usize, bytes: usize): usize {
  output.length = out - output.start;
  return output.room(bytes + 2 * templates.length);
}

/** The readers' fast paths leave ids with control characters, or odd ones at their ends, to the careful path. */
function writeId(out: usize, row: i32, isJson: bool): usize {
  const start = text.start + valueAt(ID_START, row);
  const bytes = <usize>valueAt(ID_BYTES, row);
  out = roomAt(out, 2 * bytes + 3);
  const needsCare = isJson
    ? hasAny(start, bytes, QUOTE, BACKSLASH, QUOTE)
    : hasAny(start, bytes, QUOTE, COMMA, SEMICOLON);
  const isQuoted = isJson ? (valueAt(FLAGS, row) & ID_IS_NUMBER) === 0 : needsCare;
  if (isQuoted) store<u8>(out++, QUOTE);
  if (!isJson && startsFormula(load<u8>(start))) store<u8>(out++, APOSTROPHE);
  if (needsCare) {
    for (let at = start; at < start + bytes; at++) {
      const byte = <u32>load<u8>(at);
      if (byte === QUOTE || (isJson && byte === BACKSLASH)) store<u8>(out++, isJson ? BACKSLASH : QUOTE);
      store<u8>(out++, byte);
    }
  } else {
    out = copy(out, start, bytes);
  }
  if (isQuoted) store<u8>(out++, QUOTE);
  return out;
}

/** @inline */
function writeSource(out: usize, row: i32): usize {
  const bytes = <usize>valueAt(SOURCE_BYTES, row);
  return copy(roomAt(out, bytes), text.start + valueAt(SOURCE_START, row), bytes);
}

/** @inline */
function copy(out: usize, start: usize, bytes: usize): usize {
  for (let at: usize = 0; at < bytes; at += 16) v128.store(out + at, v128.load(start + at));
  return out + bytes;
}

/** @inline */
function hasAny(start: usize, bytes: usize, one: u32, two: u32, three: u32): bool {
  for (let at: usize = 0; at < bytes; at += 16) {
    const part = v128.load(start + at);
    const either = v128.or(i8x16.eq(part, i8x16.splat(<i8>one)), i8x16.eq(part, i8x16.splat(<i8>two)));
    const found = i8x16.bitmask(v128.or(either, i8x16.eq(part, i8x16.splat(<i8>three))));
    if (found !== 0) return at + ctz(found) < bytes;
  }
  return false;
}

/**
 * One of `+-=@`.
 * @inline
 */
function startsFormula(byte: u32): bool {
  return byte === 0x2b || byte === 0x2d || byte === 0x3d || byte === 0x40;
}

function writeSquares(out: usize, slot: i32, row: i32, answer: i32): usize {
  if (slot !== Slot.Path) {
    const column = slot === Slot.From ? FROM_ROW : TO_ROW;
    return writeSquare(out, valueAt(column, row), valueAt(column + 1, row));
  }
  const squares = <usize>valueAt(MOVES + answer, row) + 1;
  const start = paths.start + valueAt(PATH_START + answer, row) * PAIR;
  const separator = style.separator;
  out = roomAt(out, squares * SQUARE_BYTES);
  for (let at = start; at < start + squares * PAIR; at += PAIR) {
    out = writeSquare(out, load<i32>(at), load<i32>(at, 4));
    store<u8>(out++, separator);
  }
  return out - 1;
}

/** @inline */
function writeSquare(out: usize, row: i32, column: i32): usize {
  out = writeSign(out, style.open);
  if (style.byName) {
    store<u8>(out, FIRST_FILE + column);
    out = writeNumber(out + 1, row + 1);
  } else {
    out = writeNumber(writeSign(writeNumber(out, row + style.origin), style.between), column + style.origin);
  }
  return writeSign(out, style.close);
}

/** @inline */
function writeSign(out: usize, sign: u32): usize {
  store<u8>(out, sign);
  return out + usize(sign !== 0);
}
