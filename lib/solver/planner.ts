// Many questions about the loaded board, for one piece. The planner times a few single searches, and answers together
// those questions for which it expects that to cost less.
import type { Kernel } from "../wasm/instance.ts";
import { Costs, graphCost } from "./costs.ts";
import { Dissection, inSlices, SLICE, type Work } from "./dissection.ts";
import { UNANSWERED } from "./kernel/constants.ts";
import { beginGraph, dissectTogether, type Team } from "./team.ts";

type Offset = readonly [rows: number, columns: number];

export interface Move {
  readonly leap: Offset;
  readonly legs: readonly Offset[];
}

export interface Pairs {
  rows: number;
  columns: number;
  piece: { readonly moves: readonly Move[] };
  count: number;
  /** The addresses of columns of i32. */
  fromRows: number;
  fromColumns: number;
  toRows: number;
  toColumns: number;
  /** One more than `maxMoves`, or 0 for no limit. The address is 0 if no question has one. */
  limits: number;
  /** UNANSWERED for each question that is asked. Those that keep it are left to single searches. */
  moves: number;
  /** The single search for one question. Without it, the planner answers all. */
  searchAlone?(index: number): number;
}

export interface Settings {
  /** The most memory for the lanes of a cluster. */
  laneBytes?: number;
  /** What a single search costs, in nanoseconds, where it is not to be timed. */
  searchCost?: number;
  /** For the tracer. */
  tracing?: boolean;
  /** Not with tracing: a path depends on the order of the steps. */
  team?: Team;
}

/** The functions of kernel/many that load the graph and the pairs. Each is explained where it is defined. */
interface Calls {
  readSquares(first: number, end: number): number;
  linkSquares(first: number, end: number): void;
  edgeCount(): number;
  setQuestions(
    fromRows: number,
    fromColumns: number,
    toRows: number,
    toColumns: number,
    limits: number,
    moves: number,
  ): void;
  countUnanswered(first: number, end: number): number;
  prepareTraces(): void;
  beginPairs(room: number, tracing: boolean): void;
  addPairs(first: number, end: number): number;
  pairCount(): number;
  applyLimits(first: number, end: number): void;
}

/** The most memory for the lanes of a cluster, and for the bits of the moves. */
const LANE_BYTES = 112 * 2 ** 20;
const MOVE_BYTES = 256 * 2 ** 20;
/** The most pairs at a time. A question whose start is an obstacle makes one for each first move. */
const MOST_PAIRS = 2 ** 21;
const PAUSE_MILLISECONDS = 4;

/** Yields every few milliseconds. The board must stay loaded meanwhile. */
export function* answerPairs(kernel: Kernel, pairs: Pairs, settings: Settings = {}): Work {
  const work = plan(kernel, pairs, settings);
  let resumed = performance.now();
  for (const awaited of work) {
    if (!awaited && performance.now() - resumed < PAUSE_MILLISECONDS) continue;
    yield awaited;
    resumed = performance.now();
  }
}

export function setQuestions(kernel: Kernel, { fromRows, fromColumns, toRows, toColumns, limits, moves }: Pairs): void {
  kernel.calls<Calls>().setQuestions(fromRows, fromColumns, toRows, toColumns, limits, moves);
}

function* plan(kernel: Kernel, pairs: Pairs, settings: Settings): Work {
  const { laneBytes = LANE_BYTES, searchCost, tracing = false, team } = settings;
  const call = kernel.calls<Calls>();
  const { rows, columns, count } = pairs;
  const squares = rows * columns;
  const moves = pairs.piece.moves.filter(({ leap }) => Math.abs(leap[0]) < rows && Math.abs(leap[1]) < columns);
  const reversible = isReversible(moves);
  if (moves.length === 0 || squares * Math.ceil(moves.length / 8) * (reversible ? 1 : 2) > MOVE_BYTES) return;

  setQuestions(kernel, pairs);
  let asked = 0;
  yield* inSlices(0, count, (first, end) => {
    asked += call.countUnanswered(first, end);
  });
  const sample = new Sample(kernel, pairs, asked, searchCost);
  if (yield* sample.costsLessThan(graphCost(squares, squares / 2, moves.length))) return;

  const table = moves.flatMap(({ leap, legs }) => [...leap, legs.length, ...legs.flat()]);
  const shape = { rows, columns, moves: moves.length, table };
  // Separators use the graph up, so each round has its own.
  for (let next = 0; next < count; ) {
    beginGraph(kernel, shape, reversible);
    if (tracing) call.prepareTraces();
    let free = 0;
    yield* inSlices(0, squares, (first, end) => {
      free += call.readSquares(first, end);
    });
    if (next === 0) {
      const guess = new Costs(moves.length, reversible, laneBytes).dissection(free, asked, Math.sqrt(free), Infinity);
      yield* sample.costsLessThan(guess);
    }
    yield* inSlices(0, squares, call.linkSquares);

    const firstQuestion = next;
    const room = Math.min(asked * moves.length, MOST_PAIRS);
    call.beginPairs(room, tracing);
    for (; next < count && call.pairCount() < room; yield) next = call.addPairs(next, Math.min(next + SLICE, count));
    const task = { freeSquares: free, pairs: call.pairCount(), edges: call.edgeCount(), reversible, laneBytes };
    const dissection = new Dissection(kernel, { ...task, alone: sample.cost });
    if (task.pairs > 0) {
      const about = { shape, questions: count, movesAddress: pairs.moves };
      yield* team ? dissectTogether(kernel, dissection, team, about) : dissection.answer();
    }
    if (pairs.limits) yield* inSlices(firstQuestion, next, call.applyLimits);
    dissection.handBackAll();
  }
}

/** Whether each move can be taken back over the same legs. */
function isReversible(moves: readonly Move[]): boolean {
  const keyOf = (leap: Offset, legs: readonly Offset[]): string => `${leap} ${legs.map(String).sort().join(" ")}`;
  const keys = new Set(moves.map(({ leap, legs }) => keyOf(leap, legs)));
  return moves.every(({ leap: [down, right], legs }) =>
    keys.has(
      keyOf(
        [-down, -right],
        legs.map(([row, column]) => [row - down, column - right]),
      ),
    ),
  );
}

/** No single search of a board with obstacles is faster, in nanoseconds. */
const FASTEST_SEARCH = 250;
/** The share of the other method's cost that may go into timing single searches. */
const SAMPLED_SHARE = 0.02;
const LARGEST_ROUND = 512;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/**
 * What a single search costs here. That depends on the obstacles and on how far apart the ends are, by a factor of
 * thousands, so it is measured: in rounds that double, of which the last counts, because the first run cold code.
 */
class Sample {
  cost: number;
  private readonly searchAlone: Pairs["searchAlone"];
  private readonly kernel: Kernel;
  private readonly pairs: Pairs;
  private left: number;
  private round = 1;
  private taken = 0;
  private spent = 0;

  constructor(kernel: Kernel, pairs: Pairs, asked: number, knownCost: number | undefined) {
    this.cost = knownCost ?? Infinity;
    this.searchAlone = knownCost === undefined ? pairs.searchAlone : undefined;
    this.kernel = kernel;
    this.pairs = pairs;
    this.left = asked;
  }

  /** Whether single searches for all that is left cost less than `other`. Those that it makes are answers too. */
  *costsLessThan(other: number): Work<boolean> {
    if (this.left === 0) return true;
    while (this.searchAlone && this.round <= LARGEST_ROUND && this.cost * this.left > other) {
      if (other < this.left * FASTEST_SEARCH) break;
      if (this.round > 4 && this.spent > SAMPLED_SHARE * other) break;
      const size = Math.min(this.round, this.left);
      let time = 0;
      for (let search = 0; search < size; search++) {
        time += this.timeOne(this.searchAlone);
        yield;
      }
      this.cost = time / size;
      this.spent += time;
      this.round *= 2;
    }
    return this.cost * this.left <= other;
  }

  private timeOne(searchAlone: (index: number) => number): number {
    const { count } = this.pairs;
    const column = this.pairs.moves >>> 2;
    // Steps of the golden ratio spread any number of samples evenly, whatever the order of the questions.
    let index = Math.floor(((++this.taken * GOLDEN_RATIO) % 1) * count);
    while (this.kernel.words[column + index] !== UNANSWERED) index = (index + 1) % count;
    const start = performance.now();
    const moves = searchAlone(index);
    const time = (performance.now() - start) * 1e6;
    this.kernel.words[column + index] = moves;
    this.left--;
    return time;
  }
}
