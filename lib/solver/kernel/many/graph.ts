// The loaded board as a graph for one piece. A square is its index, row by row, and has a bit for each move that can be
// made from it, so that no search tests a wall, a leg or an edge. Unless every move can be taken back, the bits of the
// moves that land on it follow.
import { Buffer } from "../../../wasm/kernel/memory";
import { squareIsFree } from "../board";

/** Which moves a search follows. */
export const FORWARD: i32 = 1;
export const BACKWARD: i32 = 2;
export const EITHER_WAY: i32 = 3;

/** A row and a column, each an i32. */
const PAIR: usize = 8;

@unmanaged
class Graph {
  rows: i32 = 0;
  columns: i32 = 0;
  moves: i32 = 0;
  reversible: bool = false;
  /** The bytes of one direction's bits, and of all that a square has. */
  directionBytes: usize = 0;
  squareBytes: usize = 0;
  edges: f64 = 0;
}

export const graph = changetype<Graph>(memory.data(offsetof<Graph>()));
/** For each move: its leap, the number of its legs, and the legs. */
const table = changetype<Buffer>(memory.data(offsetof<Buffer>()));
/** For each bit, what it adds to a square. */
export const steps = changetype<Buffer>(memory.data(offsetof<Buffer>()));
export const exits = changetype<Buffer>(memory.data(offsetof<Buffer>()));
/** A byte a square. */
export const free = changetype<Buffer>(memory.data(offsetof<Buffer>()));
/** The thickness of a band that no move crosses: across rows, columns and the two diagonals. */
export const THICKNESS = memory.data(16, 16);

/** @inline */
export function wordAt(words: usize, index: u32): u32 {
  return load<u32>(words + (index << 2));
}

/** @inline */
export function setWord(words: usize, index: u32, value: u32): void {
  store<u32>(words + (index << 2), value);
}

/** Where the host puts the table of moves. */
export function moveTable(words: i32): usize {
  return table.reserve(words << 2);
}

export function beginGraph(rows: i32, columns: i32, moves: i32, reversible: bool): void {
  graph.rows = rows;
  graph.columns = columns;
  graph.moves = moves;
  graph.reversible = reversible;
  graph.directionBytes = (moves + 7) >> 3;
  graph.squareBytes = graph.directionBytes * (reversible ? 1 : 2);
  graph.edges = 0;
  free.reserve(squareCount());
  exits.reserve(squareCount() * graph.squareBytes);
  memory.fill(steps.reserve(graph.squareBytes * 32), 0, graph.squareBytes * 32);

  let thickness = i32x4.splat(1);
  for (let move = 0, entry = table.start; move < moves; move++, entry = entryAfter(entry)) {
    const down = load<i32>(entry);
    const right = load<i32>(entry, 4);
    setWord(steps.start, move, down * columns + right);
    if (!reversible) setWord(steps.start, graph.directionBytes * 8 + move, -(down * columns + right));
    thickness = i32x4.max_s(thickness, i32x4.abs(i32x4(down, right, down + right, down - right)));
  }
  v128.store(THICKNESS, thickness);
}

/** @inline */
export function squareCount(): u32 {
  return graph.rows * graph.columns;
}

/** @inline */
function entryAfter(entry: usize): usize {
  return entry + PAIR + 4 + load<u32>(entry, PAIR) * PAIR;
}

/** The first pass over the squares. Returns how many of these are free. */
export function readSquares(first: u32, end: u32): i32 {
  const columns = graph.columns;
  const bytes = free.start;
  let row = first / columns;
  let column = first % columns;
  let count = 0;
  for (let square = first; square < end; square++) {
    const open = squareIsFree(row, column);
    store<bool>(bytes + square, open);
    count += i32(open);
    if (++column === columns) {
      column = 0;
      row++;
    }
  }
  memory.fill(exits.start + first * graph.squareBytes, 0, (end - first) * graph.squareBytes);
  return count;
}

/** The second pass. */
export function linkSquares(first: u32, end: u32): void {
  const columns = graph.columns;
  const moves = graph.moves;
  const squareBytes = graph.squareBytes;
  const backward = graph.reversible ? 0 : exits.start + graph.directionBytes;
  let edges = 0;
  for (let square = first; square < end; square++) {
    if (!isFree(square)) continue;
    const row = square / columns;
    const column = square - row * columns;
    for (let move = 0, entry = table.start; move < moves; move++, entry = entryAfter(entry)) {
      if (!canMove(entry, row, column)) continue;
      edges++;
      setBit(exits.start + square * squareBytes, move);
      if (backward) setBit(backward + (square + wordAt(steps.start, move)) * squareBytes, move);
    }
  }
  graph.edges += edges;
}

export function edgeCount(): f64 {
  return graph.edges;
}

/** @inline */
function setBit(bits: usize, bit: i32): void {
  store<u8>(bits + (bit >> 3), <u32>load<u8>(bits + (bit >> 3)) | (1 << (bit & 7)));
}

/** @inline */
export function isFree(square: u32): bool {
  return load<u8>(free.start + square) !== 0;
}

/** @inline */
function isOnBoard(row: i32, column: i32): bool {
  return <u32>row < <u32>graph.rows && <u32>column < <u32>graph.columns;
}

/** @inline */
function canMove(entry: usize, row: i32, column: i32): bool {
  const toRow = row + load<i32>(entry);
  const toColumn = column + load<i32>(entry, 4);
  if (!isOnBoard(toRow, toColumn) || !isFree(toRow * graph.columns + toColumn)) return false;
  for (let leg = entry + PAIR + 4, end = entryAfter(entry); leg < end; leg += PAIR) {
    const legRow = row + load<i32>(leg);
    const legColumn = column + load<i32>(leg, 4);
    if (isOnBoard(legRow, legColumn) && !isFree(legRow * graph.columns + legColumn)) return false;
  }
  return true;
}

/** Lists the squares one move from an obstacle, which is not in the graph. Returns how many. */
export function listMovesFrom(row: i32, column: i32, list: usize): i32 {
  let count = 0;
  for (let move = 0, entry = table.start; move < graph.moves; move++, entry = entryAfter(entry)) {
    if (canMove(entry, row, column)) setWord(list, count++, row * graph.columns + column + wordAt(steps.start, move));
  }
  return count;
}

/**
 * A direction's bits are the bytes of a square from this one up to `endByte`.
 * @inline
 */
export function firstByte(direction: i32): usize {
  return direction === BACKWARD && !graph.reversible ? graph.directionBytes : 0;
}

/** @inline */
export function endByte(direction: i32): usize {
  return direction === FORWARD ? graph.directionBytes : graph.squareBytes;
}

/**
 * Where the lowest of `bits`, which are that byte of the square's, leads.
 * @inline
 */
export function neighbour(square: u32, byteSteps: usize, bits: u32): u32 {
  return square + wordAt(byteSteps, ctz(bits));
}

/** @inline */
export function stepsOf(byte: usize): usize {
  return steps.start + (byte << 5);
}

/** @inline */
export function exitsOf(square: u32): usize {
  return exits.start + square * graph.squareBytes;
}

/** Takes away every move to and from a square. */
export function isolate(square: u32): void {
  for (let bit: u32 = 0; bit < graph.squareBytes * 8; bit++) {
    store<u8>(exitsOf(square) + (bit >> 3), 0);
    const other = square - wordAt(steps.start, bit);
    if (other >= squareCount()) continue;
    const byte = exitsOf(other) + (bit >> 3);
    store<u8>(byte, <u32>load<u8>(byte) & ~(1 << (bit & 7)));
  }
}
