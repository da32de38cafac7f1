// The questions that are still open, as pairs of free squares, and their sorting into groups. While the planner works,
// a question's place in the column of moves holds its shortest route so far: unsigned, so that -1 is the longest.
import { Buffer } from "../../../wasm/kernel/memory";
import { UNANSWERED } from "../constants";
import { UNREACHABLE } from "../outcome";
import { graph, isFree, listMovesFrom, setWord, wordAt } from "./graph";

@unmanaged
export class Pair {
  from: u32 = 0;
  to: u32 = 0;
  /** The address of the question's moves; plus one if it starts on an obstacle, a move before `from`. */
  tag: usize = 0;

  /** @inline */
  answer(): usize {
    return this.tag & ~1;
  }

  /** @inline */
  movesBefore(): u32 {
    return this.tag & 1;
  }

  /** @inline */
  gainsBy(moves: u32): bool {
    return moves + this.movesBefore() < load<u32>(this.answer());
  }

  /**
   * Keeps a route from `from` to `to` if it is the shortest so far.
   * @inline
   */
  offer(moves: u32): void {
    const answer = this.answer();
    store<u32>(answer, min(moves + this.movesBefore(), load<u32>(answer)));
  }
}
export const PAIR_BYTES: usize = offsetof<Pair>();

/** Pairs that belong together, and two numbers that say why. ../../dissection.ts reads the fields by their places. */
@unmanaged
export class Group {
  firstPair: u32 = 0;
  endPair: u32 = 0;
  one: u32 = 0;
  other: u32 = 0;
}

@unmanaged
class Questions {
  /** The addresses of their columns. */
  fromRows: usize = 0;
  fromColumns: usize = 0;
  toRows: usize = 0;
  toColumns: usize = 0;
  limits: usize = 0;
  moves: usize = 0;
  /** Whether a route that beats the one before is traced. */
  tracing: bool = false;
  pairCount: u32 = 0;
  pairRoom: u32 = 0;
  groupCount: u32 = 0;
  /** While pairs are sorted: where the next that stays goes, and how many have been set aside. */
  keptEnd: u32 = 0;
  asideCount: u32 = 0;
}

export const questions = changetype<Questions>(memory.data(offsetof<Questions>()));
const pairs = changetype<Buffer>(memory.data(offsetof<Buffer>()));
const groups = changetype<Buffer>(memory.data(offsetof<Buffer>()));
/** Pairs on their way to a group, each followed by its number. */
export const aside = changetype<Buffer>(memory.data(offsetof<Buffer>()));
export const ASIDE_BYTES: usize = 16;
const firstMoves = changetype<Buffer>(memory.data(offsetof<Buffer>()));

/** @inline */
export function pairAddress(index: u32): usize {
  return pairs.start + index * PAIR_BYTES;
}

/** @inline */
export function pairAt(index: u32): Pair {
  return changetype<Pair>(pairAddress(index));
}

/** @inline */
export function copyPair(target: usize, source: usize): void {
  store<u64>(target, load<u64>(source));
  store<u32>(target, load<u32>(source, 8), 8);
}

export function setQuestions(
  fromRows: usize,
  fromColumns: usize,
  toRows: usize,
  toColumns: usize,
  limits: usize,
  moves: usize,
): void {
  questions.fromRows = fromRows;
  questions.fromColumns = fromColumns;
  questions.toRows = toRows;
  questions.toColumns = toColumns;
  questions.limits = limits;
  questions.moves = moves;
}

export function countUnanswered(first: u32, end: u32): i32 {
  let count = 0;
  for (let index = first, moves = questions.moves; index < end; index++) {
    count += i32(wordAt(moves, index) === UNANSWERED);
  }
  return count;
}

export function beginPairs(room: u32, tracing: bool): void {
  questions.tracing = tracing;
  questions.pairCount = 0;
  questions.pairRoom = room;
  pairs.reserve((room + graph.moves) * PAIR_BYTES);
  firstMoves.reserve(graph.moves << 2);
}

/** Makes pairs of the unanswered questions among these, until there is no more room. Returns where it stopped. */
export function addPairs(first: u32, end: u32): u32 {
  const columns = graph.columns;
  const moves = questions.moves;
  const limits = questions.limits;
  const room = questions.pairRoom;
  let count = questions.pairCount;
  let index = first;
  for (; index < end && count < room; index++) {
    if (wordAt(moves, index) !== UNANSWERED) continue;
    const fromRow = wordAt(questions.fromRows, index);
    const fromColumn = wordAt(questions.fromColumns, index);
    const from = fromRow * columns + fromColumn;
    const to = wordAt(questions.toRows, index) * columns + wordAt(questions.toColumns, index);
    if (from === to || !isFree(to)) {
      setWord(moves, index, from === to ? 0 : UNREACHABLE);
      continue;
    }
    // A limit is one more than the most moves, so it can stand as the route to beat.
    const limit = limits ? wordAt(limits, index) : 0;
    setWord(moves, index, limit ? limit : UNREACHABLE);
    if (isFree(from)) {
      setPair(count++, from, to, moves + (index << 2));
      continue;
    }
    for (let move = listMovesFrom(fromRow, fromColumn, firstMoves.start); move > 0; ) {
      setPair(count++, wordAt(firstMoves.start, --move), to, moves + (index << 2) + 1);
    }
  }
  questions.pairCount = count;
  return index;
}

/** @inline */
function setPair(index: u32, from: u32, to: u32, tag: usize): void {
  const pair = pairAt(index);
  pair.from = from;
  pair.to = to;
  pair.tag = tag;
}

export function pairCount(): u32 {
  return questions.pairCount;
}

/** Marks as unreachable the questions among these for which nothing beat the limit. */
export function applyLimits(first: u32, end: u32): void {
  for (let index = first; index < end; index++) {
    const limit = wordAt(questions.limits, index);
    if (limit !== 0 && wordAt(questions.moves, index) === limit) setWord(questions.moves, index, UNREACHABLE);
  }
}

/** Leaves the questions of these pairs to single searches. Call it last, because a question may have other pairs. */
export function handBack(first: u32, end: u32): void {
  for (let index = first; index < end; index++) store<i32>(pairAt(index).answer(), UNANSWERED);
}

/** @inline */
export function groupAt(index: u32): Group {
  return changetype<Group>(groups.start + index * offsetof<Group>());
}

export function groupAddress(): usize {
  return groups.start;
}

/** Starts to sort these pairs into at most so many groups. */
export function beginGroups(first: u32, end: u32, mostGroups: u32): void {
  groups.reserve(mostGroups * offsetof<Group>());
  aside.reserve((end - first + 1) * ASIDE_BYTES);
  questions.groupCount = questions.asideCount = 0;
  questions.keptEnd = first;
}

/** Returns the group's number. Until `placeGroups`, its `endPair` counts the pairs that were set aside for it. */
export function addGroup(one: u32, other: u32): u32 {
  const group = groupAt(questions.groupCount);
  group.firstPair = group.endPair = 0;
  group.one = one;
  group.other = other;
  return questions.groupCount++;
}

/**
 * Puts the pairs that were set aside back behind those that stayed, which began at `first` and belong to group `kept`.
 * Returns the number of groups, after dropping the empty ones.
 */
export function placeGroups(first: u32, kept: u32): u32 {
  let place = questions.keptEnd;
  for (let index: u32 = 0; index < questions.groupCount; index++) {
    const group = groupAt(index);
    const count = group.endPair;
    group.firstPair = index === kept ? first : place;
    group.endPair = index === kept ? questions.keptEnd : place;
    place += count;
  }
  for (let at = aside.start, end = at + questions.asideCount * ASIDE_BYTES; at < end; at += ASIDE_BYTES) {
    copyPair(pairAddress(groupAt(load<u32>(at, PAIR_BYTES)).endPair++), at);
  }
  let count: u32 = 0;
  for (let index: u32 = 0; index < questions.groupCount; index++) {
    const group = groupAt(index);
    if (group.firstPair === group.endPair) continue;
    v128.store(changetype<usize>(groupAt(count++)), v128.load(changetype<usize>(group)));
  }
  return count;
}
