// What ../../team.ts needs to copy a graph and its pairs to another thread's kernel, and to take back what that finds.
import { Buffer } from "../../../wasm/kernel/memory";
import { UNANSWERED } from "../constants";
import { exits, free, graph, setWord, squareCount, wordAt } from "./graph";
import { beginPairs, PAIR_BYTES, pairAddress, pairAt, questions } from "./pairs";

/** Four times a start and a length. */
const AREAS = memory.data(32, 16);
/** A column of moves that has come from another kernel. */
const theirs = changetype<Buffer>(memory.data(offsetof<Buffer>()));

/** Returns the address of a list of all that a dissection starts from. */
export function copiedAreas(count: u32): usize {
  v128.store(AREAS, i32x4(free.start, squareCount(), exits.start, squareCount() * graph.squareBytes));
  v128.store(AREAS, i32x4(pairAddress(0), questions.pairCount * PAIR_BYTES, questions.moves, count << 2), 16);
  return AREAS;
}

export function theirMovesRoom(count: u32): usize {
  return theirs.reserve(count << 2);
}

/** Makes room for so many pairs, and for the moves of so many questions. */
export function beginCopiedPairs(pairs: u32, count: u32): void {
  beginPairs(pairs, false);
  questions.pairCount = pairs;
  questions.moves = theirMovesRoom(count);
}

/** The copied pairs point into a column at this address of the other kernel. Makes them point into its copy. */
export function rebasePairs(moves: usize): void {
  for (let index: u32 = 0; index < questions.pairCount; index++) pairAt(index).tag += questions.moves - moves;
}

/** Keeps the shorter of two routes. A question that either kernel has handed back still needs its single search. */
export function mergeMoves(count: u32): void {
  for (let index: u32 = 0, own = questions.moves; index < count; index++) {
    const one = wordAt(own, index);
    const other = wordAt(theirs.start, index);
    setWord(own, index, select<u32>(UNANSWERED, min(one, other), u32(one === UNANSWERED) | u32(other === UNANSWERED)));
  }
}
