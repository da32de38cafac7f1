// The way into the solver. Rows that share a board go to the planner first. The kernel then answers the ordinary rows
// that are left, by the method that kernel/choose.ts picks, and stops at any that needs the host.
import { type AnswerBlock, MOST_ROWS, QuestionBlock } from "../model/block.ts";
import { checkCountable, checkMatrix, checkSearchable } from "../model/checks.ts";
import { ScenarioError } from "../model/errors.ts";
import * as Column from "../model/kernel/columns.ts";
import { LIMITS } from "../model/limits.ts";
import type { DistanceMap, Extras, Question, Solution, Square } from "../model/question.ts";
import { borrowKernel, returnKernel, withKernel } from "../wasm/instance.ts";
import { NO_PATH, SolverKernel, UNREACHABLE } from "./calls.ts";
import { findClosest } from "./closest.ts";
import type { Work } from "./dissection.ts";
import { countPaths, listRoutes } from "./routes.ts";
import { answerRuns, hasRuns, measureForPaths, needsHost, type Trace } from "./runs.ts";
import { isOpen, Search } from "./search.ts";
import type { Team } from "./team.ts";

export { gainsFromMore } from "./runs.ts";

/** A few milliseconds, in the kernel's measure: squares of a search with a queue. */
const WORK_BETWEEN_PAUSES = 250_000;
const NO_POSITION = { offset: 0, line: 1 };

/** Answers a block's rows in order, a few milliseconds of work at a time. An empty stretch lets the caller look up. */
export function* solveBlock(block: QuestionBlock, extras: Extras, team?: Team): Iterable<AnswerBlock> {
  const kernel = block.kernel.owner(SolverKernel);
  const { call } = kernel;
  const { count } = block;
  const isForHost = needsHost(extras);
  if (count === 0) return;
  kernel.loadBlockPieces(block.pieces);
  call.beginRows(kernel.loadBase(block.base), block.answersPerRow === 2, extras.path ? LIMITS.pathMoves : NO_PATH);
  let trace: Trace | undefined;
  if (!isForHost && hasRuns(block)) {
    if (extras.path) trace = yield* withPauses(measureForPaths(block), block, 0);
    else yield* withPauses(answerRuns(block, team), block, 0);
  }

  for (let first = 0, ready = trace ? 0 : count; first < count; ) {
    if (trace && first >= ready) ready = yield* withPauses(trace(first), block, first);
    const end = isForHost ? first : call.solveRows(first, ready, WORK_BETWEEN_PAUSES);
    if (end > first) {
      yield { questions: block, first, end };
      first = end;
      continue;
    }
    yield* withPauses(solveRow(block, first, extras, team), block, first);
    yield { questions: block, first, end: first + 1 };
    // A block of long paths or matrices must not keep them all.
    block.note(first++, { solutions: undefined });
    // The host's question may have taken the place of the block's pieces and base.
    kernel.loadBlockPieces(block.pieces);
    kernel.loadBase(block.base);
  }
}

function* withPauses<Result>(work: Work<Result>, block: QuestionBlock, row: number): Generator<AnswerBlock, Result> {
  for (let step = work.next(); ; step = work.next()) {
    if (step.done) return step.value;
    yield { questions: block, first: row, end: row, awaited: step.value };
  }
}

/** A block of one. Throws `ScenarioError`. */
export function solveQuestion(question: Question, extras: Extras): Solution {
  return withKernel((kernel) => {
    const block = kernel.owner(QuestionBlock);
    block.begin([question.piece]);
    block.base = question.board.bitmap;
    block.add(NO_POSITION, question);
    // The solution lasts only until the solver goes on from the row.
    const answers = solveBlock(block, extras)[Symbol.iterator]();
    while (answers.next().value.end === 0);
    const error = block.details.get(0)?.error;
    const solution = error ? undefined : block.solutionOf(0, 0, extras.path === true);
    if (block.details.size > 0) block.details.clear();
    if (!solution) throw new ScenarioError(error?.message);
    return solution;
  });
}

/** From the question's starts, or if it has none, to its targets. */
export function solveMap(question: Question): DistanceMap {
  return withKernel((kernel) => new Search(kernel.owner(SolverKernel), question).map(question));
}

/** The squares one move away. The board must be one that can be searched. */
export function movesFrom(question: Pick<Question, "board" | "piece">, square: Square): Square[] {
  checkSearchable(question.board, "a list of moves");
  return withKernel((kernel) => new Search(kernel.owner(SolverKernel), question).squaresAfter(square));
}

/** Writes the ends of questions `first` to `end` into four columns, which start at these words. */
export type EndsWriter = (words: Int32Array, columns: readonly number[], first: number, end: number) => void;

/** The moves for many pairs on one board, or -1, through blocks in a kernel of their own. */
export function* solvePairs(
  { board, piece, maxMoves }: Pick<Question, "board" | "piece" | "maxMoves">,
  count: number,
  writeEnds: EndsWriter,
  team?: Team,
): Work<Int32Array> {
  const moves = new Int32Array(count);
  const kernel = borrowKernel();
  const block = kernel.owner(QuestionBlock);
  for (let first = 0; first < count; first += MOST_ROWS) {
    const rows = Math.min(MOST_ROWS, count - first);
    block.repeat({ board, piece, maxMoves, from: [[0, 0]], to: [[0, 0]], listed: false }, rows);
    const columns = [Column.FROM_ROW, Column.FROM_COLUMN, Column.TO_ROW, Column.TO_COLUMN];
    writeEnds(
      kernel.words,
      columns.map((column) => block.wordOf(column)),
      first,
      first + rows,
    );
    for (const { end, awaited } of solveBlock(block, {}, team)) if (end < rows) yield awaited;
    moves.set(kernel.words.subarray(block.wordOf(Column.MOVES), block.wordOf(Column.MOVES) + rows), first);
  }
  returnKernel(kernel);
  return moves;
}

/** How many squares a row's questions may have to visit: the measure of work for shards. */
export function squaresToSearch(block: QuestionBlock, row: number, extras: Extras): number {
  const { question, error } = (block.details.size > 0 && block.details.get(row)) || {};
  if (error) return 0;
  const side = (column: number): number => (block.value(column, row) < 0 ? Infinity : block.value(column, row));
  const [rows, columns] = question
    ? [question.board.rows, question.board.columns]
    : [side(Column.ROWS), side(Column.COLUMNS)];
  const open = question
    ? isOpen(question.board)
    : block.value(Column.OBSTACLE_COUNT, row) === 0 && !block.base?.obstacles;
  const pairs = question ? question.from.length * question.to.length : 0;
  const paths = Math.max(Number(extras.path ?? false), extras.routes ?? 0);
  const listed = Math.min(paths * Math.min(rows + columns, LIMITS.pathMoves), LIMITS.routeSquares);
  if (open && !extras.count && !extras.closest && block.pieceOf(row).leapsLikeKnight) {
    return block.answersPerRow * listed + pairs;
  }
  const searches = extras.matrix && question ? Math.min(question.from.length, question.to.length) : 1;
  return (
    block.answersPerRow * (searches * Math.min(rows * columns, LIMITS.searchSquares) + (extras.routes ? listed : 0)) +
    pairs
  );
}

function* solveRow(block: QuestionBlock, row: number, extras: Extras, team: Team | undefined): Work {
  const kernel = block.kernel.owner(SolverKernel);
  let solutions: Solution[] = [];
  try {
    for (let nth = 0; nth < block.answersPerRow && !block.details.get(row)?.error; nth++) {
      const question = block.questionOf(row, nth);
      solutions.push(extras.matrix ? yield* solveMatrix(kernel, question, team) : solve(kernel, question, extras));
    }
    block.note(row, { solutions });
  } catch (error) {
    if (!(error instanceof ScenarioError)) throw error;
    solutions = [];
    block.note(row, { error: { line: block.positionOf(row).line, message: error.message } });
  }
  for (let nth = 0; nth < block.answersPerRow; nth++) {
    const { moves } = solutions[nth] ?? { moves: 0 };
    block.kernel.words[block.wordOf(Column.MOVES + nth) + row] = moves ?? UNREACHABLE;
  }
}

function solve(kernel: SolverKernel, question: Question, { path = false, count, closest, routes }: Extras): Solution {
  if (count) checkCountable(question.board);
  const search = new Search(kernel, question);
  const route = search.route(question, path);
  if (!route) return closest ? { moves: null, closest: findClosest(kernel, question, path) } : { moves: null };
  const solution: Solution = { moves: route.moves };
  if (question.listed) Object.assign(solution, { from: route.from, to: route.to });
  if (path) solution.path = route.path;
  if (count) solution.paths = String(countPaths(search, question, route));
  if (routes) solution.routes = listRoutes(search, question, route, routes);
  return solution;
}

function* solveMatrix(kernel: SolverKernel, question: Question, team: Team | undefined): Work<Solution> {
  checkMatrix(question);
  const { from, to, board } = question;
  let matrix: Int32Array;
  if (board.avoid && question.piece.hasLegs) {
    // A block's columns cannot hold such a board, so each start gets a map.
    matrix = new Int32Array(from.length * to.length);
    const search = new Search(kernel, question);
    for (const [index, start] of from.entries()) {
      const { distances } = search.map({ ...question, from: [start] });
      matrix.set(
        to.map(([row, column]) => distances[row * board.columns + column]),
        index * to.length,
      );
      yield;
    }
  } else {
    const blocked = board.avoid ? [...Array.from(board.blocked), ...Array.from(board.avoid)] : board.blocked;
    const pairs = { ...question, board: { ...board, blocked, avoid: undefined } };
    matrix = yield* solvePairs(pairs, from.length * to.length, everyPair(from, to), team);
  }
  // As an unsigned number, UNREACHABLE is the largest.
  let least = UNREACHABLE >>> 0;
  for (let pair = 0; pair < matrix.length; pair++) if (matrix[pair] >>> 0 < least) least = matrix[pair];
  return { moves: least === UNREACHABLE >>> 0 ? null : least, matrix };
}

function everyPair(from: readonly Square[], to: readonly Square[]): EndsWriter {
  const targets = [0, 1].map((axis) => Int32Array.from(to, (target) => target[axis]));
  return (words, columns, first, end) => {
    for (let pair = first; pair < end; ) {
      const [at, target] = [pair - first, pair % to.length];
      const count = Math.min(to.length - target, end - pair);
      for (const [axis, start] of from[(pair - target) / to.length].entries()) {
        words.fill(start, columns[axis] + at, columns[axis] + at + count);
        words.set(targets[axis].subarray(target, target + count), columns[2 + axis] + at);
      }
      pair += count;
    }
  };
}
