// Divides the planner's work on one board among threads. Each has a copy of the graph and the pairs, and makes the same
// plan. Whoever comes first to a step of it does that step, and a question's answer is the least that any has found.
import { copyInto } from "../io/bytes.ts";
import type { Kernel } from "../wasm/instance.ts";
import { MOST_LANES } from "./costs.ts";
import { type Claims, Dissection, type Task, type Work } from "./dissection.ts";

/** The functions of kernel/many that copy a task. Each is explained where it is defined. */
interface Calls {
  moveTable(words: number): number;
  beginGraph(rows: number, columns: number, moves: number, reversible: boolean): void;
  beginCopiedPairs(pairs: number, questions: number): void;
  rebasePairs(movesAddress: number): void;
  copiedAreas(questions: number): number;
  theirMovesRoom(questions: number): number;
  mergeMoves(questions: number): void;
}

/** Other threads, as the planner sees them. */
export interface Team {
  /** The work that is worth a thread. */
  threadMilliseconds: number;
  /** The most memory for the work of all of them. */
  mostBytes: number;
  /** Starts threads until there are so many, this one included, or as many as there may be. Gives their number. */
  recruit(threads: number): Promise<number>;
  /** The memory of a job that has ended, for the next: new pages cost more than a copy. */
  spareMemory?: SharedArrayBuffer;
  /** Has so many others call `takePart`. `hear` gets what that returns. */
  send(job: Job, helpers: number, hear: (part: Part) => void): void;
  /** Waits until one may have been heard. What a thread has failed with is thrown. */
  waitForNews(): Promise<void>;
}

/** How the graph is begun. */
export interface Shape {
  rows: number;
  columns: number;
  moves: number;
  /** For `moveTable`. */
  table: number[];
}

export interface Job {
  shape: Shape;
  task: Task;
  questions: number;
  /** Where the sender has its column of moves, into which the pairs point. */
  movesAddress: number;
  threads: number;
  counters: Int32Array;
  /** A column of moves for each thread, and then the sender's areas. */
  memory: SharedArrayBuffer;
}

/** Of a thread that has done some steps: which column has its moves, and what its plan was. */
export type Part = { column: number; fingerprint: number } | "nothing";

/** Each has a graph and lanes of its own, and repeats the first splits. */
const MOST_THREADS = 8;
const [NEXT_TICKET, JOINED, IS_DONE, COUNTERS] = [0, 1, 2, 3];
const LAST_TICKET = 2 ** 31 - 2;
const AREAS = 4;
/** Of a pair, in nanoseconds: its copies, and the splits that are repeated. */
const SHARING_COST = 80;
/** What each thread holds beside its lanes, as measured. */
const BYTES = { thread: 15e6, square: 40, pair: 58 };

export function beginGraph(kernel: Kernel, { rows, columns, moves, table }: Shape, reversible: boolean): void {
  const call = kernel.calls<Calls>();
  const address = call.moveTable(table.length);
  kernel.words.set(table, address >>> 2);
  call.beginGraph(rows, columns, moves, reversible);
}

/** The free squares, their moves, the pairs, and last the questions' moves. */
function areasOf(kernel: Kernel, questions: number): Uint8Array[] {
  const first = kernel.calls<Calls>().copiedAreas(questions) >>> 2;
  return Array.from({ length: AREAS }, (_, index) => {
    const [start, bytes] = kernel.words.subarray(first + 2 * index);
    return kernel.bytes.subarray(start >>> 0, (start >>> 0) + bytes);
  });
}

/** Each of the kernel's areas, and its copy in the job. */
function* copiesOf(kernel: Kernel, { questions, threads, memory }: Job): Iterable<[Uint8Array, Uint8Array]> {
  let at = 4 * questions * threads;
  for (const area of areasOf(kernel, questions)) {
    yield [area, new Uint8Array(memory, at, area.length)];
    at += area.length;
  }
}

function columnOf({ memory, questions }: Job, column: number): Uint8Array {
  return new Uint8Array(memory, 4 * questions * column, 4 * questions);
}

class SharedClaims implements Claims {
  readonly threads: number;
  /** Its place among the threads that have tried for a step. */
  place: number | undefined;
  hasAny = false;
  private readonly counters: Int32Array;

  constructor({ counters, threads }: Job) {
    this.counters = counters;
    this.threads = threads;
  }

  claim(ticket: number): boolean {
    const { counters } = this;
    for (let next = Atomics.load(counters, NEXT_TICKET); next <= ticket; next = Atomics.load(counters, NEXT_TICKET)) {
      // Before the claim, so that whoever finds the ticket taken knows to wait for this thread's part.
      this.place ??= Atomics.add(counters, JOINED, 1);
      if (Atomics.compareExchange(counters, NEXT_TICKET, next, ticket + 1) !== next) continue;
      this.hasAny = true;
      return true;
    }
    return false;
  }
}

function threadsWorthCalling(dissection: Dissection, { rows, columns }: Shape, team: Team): number {
  const { pairs, freeSquares, reversible, laneBytes } = dissection.task;
  const nanoseconds = 1e6 * team.threadMilliseconds;
  const sharing = SHARING_COST * pairs;
  const gain = dissection.costAbove(2 * nanoseconds + sharing) - sharing;
  if (gain <= 0) return 1;
  const lanes = Math.min(freeSquares * MOST_LANES * (reversible ? 1 : 2), laneBytes);
  const bytes = BYTES.thread + BYTES.square * rows * columns + BYTES.pair * pairs + lanes;
  return Math.floor(Math.min(gain / nanoseconds, team.mostBytes / bytes, MOST_THREADS));
}

/** Does a dissection with as many threads as it is worth. */
export function* dissectTogether(
  kernel: Kernel,
  dissection: Dissection,
  team: Team,
  about: Pick<Job, "shape" | "questions" | "movesAddress">,
): Work {
  const wanted = threadsWorthCalling(dissection, about.shape, team);
  let threads = 1;
  if (wanted > 1) {
    yield team.recruit(wanted).then((recruited) => {
      threads = recruited;
    });
  }
  if (threads === 1) return yield* dissection.answer();

  const { questions } = about;
  const bytes = areasOf(kernel, questions).reduce((sum, area) => sum + area.length, 4 * questions * threads);
  const { spareMemory } = team;
  const memory =
    spareMemory && spareMemory.byteLength >= bytes ? spareMemory : new SharedArrayBuffer(bytes + (bytes >>> 3));
  team.spareMemory = undefined;
  const counters = new Int32Array(new SharedArrayBuffer(4 * COUNTERS));
  const job: Job = { ...about, task: dissection.task, threads, counters, memory };
  for (const [area, copy] of copiesOf(kernel, job)) copyInto(copy, 0, area);
  const parts: Part[] = [];
  team.send(job, threads - 1, (part) => parts.push(part));
  const claims = new SharedClaims(job);
  yield* dissection.answer(claims);
  claims.claim(LAST_TICKET);
  while (parts.length + 1 < Atomics.load(counters, JOINED)) yield team.waitForNews();
  Atomics.store(counters, IS_DONE, 1);

  const call = kernel.calls<Calls>();
  for (const { column, fingerprint } of parts.filter((part) => part !== "nothing")) {
    if (fingerprint !== dissection.fingerprint) throw new Error("two threads have made different plans for one board");
    const address = call.theirMovesRoom(questions) >>> 0;
    copyInto(kernel.bytes, address, columnOf(job, column));
    call.mergeMoves(questions);
    yield;
  }
  team.spareMemory = memory;
}

/** A helper's side. It has no part if nobody waits for it. */
export function* takePart(kernel: Kernel, job: Job): Work<Part | undefined> {
  const { shape, task, questions, movesAddress, counters } = job;
  const call = kernel.calls<Calls>();
  beginGraph(kernel, shape, task.reversible);
  call.beginCopiedPairs(task.pairs, questions);
  for (const [area, copy] of copiesOf(kernel, job)) copyInto(area, 0, copy);
  // Only now is it known that the next job has not taken the memory.
  if (Atomics.load(counters, IS_DONE)) return undefined;
  call.rebasePairs(movesAddress);

  const claims = new SharedClaims(job);
  const dissection = new Dissection(kernel, task);
  for (const _ of dissection.answer(claims)) {
    if (Atomics.load(counters, IS_DONE)) return undefined;
    yield;
  }
  if (claims.place === undefined) return undefined;
  if (!claims.hasAny) return "nothing";
  dissection.handBackAll();
  copyInto(columnOf(job, claims.place), 0, areasOf(kernel, questions)[AREAS - 1]);
  return { column: claims.place, fingerprint: dissection.fingerprint };
}
