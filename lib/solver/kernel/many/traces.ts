// Paths for many questions. Once the moves are known, the planner runs again with each as a limit. The one search or
// cluster that then beats a question's limit holds a shortest path for it, which is traced downhill and kept.
import { Buffer } from "../../../wasm/kernel/memory";
import { UNANSWERED } from "../constants";
import { BACKWARD, endByte, exitsOf, FORWARD, firstByte, graph, setWord, steps, stepsOf, wordAt } from "./graph";
import { FAR } from "./lanes";
import { Pair, questions } from "./pairs";
import { Sweep } from "./sweep";

@unmanaged
class Traces extends Buffer {
  /** The questions in hand. The next three are columns for them, which `questions` points to meanwhile. */
  first: u32 = 0;
  end: u32 = 0;
  limits: usize = 0;
  moves: usize = 0;
  /** Where each one's path is. */
  places: usize = 0;
  /** The caller's own columns. */
  fromRows: usize = 0;
  fromColumns: usize = 0;
  answers: usize = 0;
}

const traces = changetype<Traces>(memory.data(offsetof<Traces>()));
/** For each question, whether it was asked. */
const asked = changetype<Buffer>(memory.data(offsetof<Buffer>()));
/** A byte for each move of a path: its place in the piece's table. */
const paths = changetype<Buffer>(memory.data(offsetof<Buffer>()));
/** For each bit of a square's way back, the move that it undoes. */
const UNDONE = memory.data(256, 16);

/** Notes which questions are asked, before their moves are found. */
export function beginTraces(count: u32): void {
  traces.first = traces.end = 0;
  traces.fromRows = questions.fromRows;
  traces.fromColumns = questions.fromColumns;
  traces.answers = questions.moves;
  const flags = asked.reserve(count);
  for (let index: u32 = 0; index < count; index++) {
    store<bool>(flags + index, wordAt(traces.answers, index) === UNANSWERED);
  }
}

/** Makes room for the paths of the questions from `first` on, up to `bytes` of them. Returns where they end. */
export function chooseTraces(first: u32, count: u32, bytes: u32): u32 {
  const column = (<usize>(count - first)) << 2;
  traces.limits = traces.reserve(column * 3);
  traces.moves = traces.limits + column;
  traces.places = traces.moves + column;
  let place: u32 = 0;
  let index = first;
  for (; index < count && place < bytes; index++) {
    const moves = load<bool>(asked.start + index) ? max(<i32>wordAt(traces.answers, index), 0) : 0;
    setWord(traces.limits, index - first, moves + 1);
    setWord(traces.moves, index - first, moves > 0 ? UNANSWERED : 0);
    setWord(traces.places, index - first, place);
    place += moves;
  }
  paths.reserve(place);
  traces.first = first;
  traces.end = index;
  return index;
}

export function traceLimits(): usize {
  return traces.limits;
}

export function traceMoves(): usize {
  return traces.moves;
}

/** Call once the graph has begun. */
export function prepareTraces(): void {
  assert(graph.moves <= 256);
  const back = stepsOf(firstByte(BACKWARD));
  for (let bit = 0; bit < graph.moves; bit++) store<u8>(UNDONE + bit, moveThatAdds(-wordAt(back, bit)));
}

function moveThatAdds(step: u32): u32 {
  let move: u32 = 0;
  while (wordAt(steps.start, move) !== step) move++;
  return move;
}

/** Where the pair's own moves go. A move from an obstacle to its start is put before them. */
export function beginPath(pair: Pair): usize {
  const index = (pair.answer() - traces.moves) >> 2;
  const place = paths.start + wordAt(traces.places, index);
  if (pair.movesBefore()) store<u8>(place, moveThatAdds(pair.from - startOf(traces.first + index)));
  return place + pair.movesBefore();
}

/** @inline */
function startOf(index: u32): u32 {
  return wordAt(traces.fromRows, index) * graph.columns + wordAt(traces.fromColumns, index);
}

/**
 * Walks from a square to the source of a sweep, or to the one hub whose lane is at `lane` in rows of `width` bytes.
 * With `direction` FORWARD the moves are put from `place` on, and with BACKWARD they end there.
 */
export function descend(start: u32, direction: i32, sweep: Sweep, lane: usize, width: u32, place: usize): void {
  const first = firstByte(direction);
  const bits = (<u32>(endByte(direction) - first)) << 3;
  const bitSteps = stepsOf(first);
  let square = start;
  let next = place;
  // The move that worked last time usually works again.
  let bit: u32 = 0;
  for (let left = movesAt(start, sweep, lane, width); left > 0; left--) {
    for (const exits = exitsOf(square) + first; ; bit = bit + 1 === bits ? 0 : bit + 1) {
      if (((<u32>load<u8>(exits + (bit >> 3)) >> (bit & 7)) & 1) === 0) continue;
      if (movesAt(square + wordAt(bitSteps, bit), sweep, lane, width) === left - 1) break;
    }
    square += wordAt(bitSteps, bit);
    if (direction === FORWARD) store<u8>(next++, bit);
    else store<u8>(--next, load<u8>(UNDONE + bit));
  }
}

/** @inline */
function movesAt(square: u32, sweep: Sweep, lane: usize, width: u32): u32 {
  if (!sweep.hasMet(square)) return u32.MAX_VALUE;
  const mark = sweep.markOf(square);
  const further = width === 0 ? 0 : <u32>load<u8>(lane + (mark.stamp - sweep.firstStamp) * width);
  return further === FAR ? u32.MAX_VALUE : mark.depth + further;
}

/** Whether `copyTrace` has a path for the question. */
export function hasTrace(index: u32): bool {
  return index >= traces.first && index < traces.end && <i32>wordAt(traces.moves, index - traces.first) > 0;
}

/** Writes the squares of a question's path, each as its row and its column. */
export function copyTrace(index: u32, target: usize): void {
  const columns = graph.columns;
  const first = paths.start + wordAt(traces.places, index - traces.first);
  const end = first + wordAt(traces.answers, index);
  for (let square = startOf(index), place = first, out = target; ; out += 8) {
    const row = square / columns;
    store<u32>(out, row);
    store<u32>(out, square - row * columns, 4);
    if (place === end) return;
    square += wordAt(steps.start, load<u8>(place++));
  }
}
