// Hands the rows of a block that share a board to the planner.
import type { QuestionBlock } from "../model/block.ts";
import * as Column from "../model/kernel/columns.ts";
import type { Extras } from "../model/question.ts";
import { SolverKernel } from "./calls.ts";
import type { Work } from "./dissection.ts";
import { answerPairs, type Pairs } from "./planner.ts";
import type { Team } from "./team.ts";
import { Tracer } from "./tracer.ts";

/** The planner needs a graph of the board, which costs as much as many floods of all of it. */
const SHORTEST_RUN = 32;
/** A board with more obstacles is not held on the chance that the next scenario repeats it. */
const MOST_HELD_OBSTACLES = 2 ** 20;
const STAND_INS = 8;

export function needsHost({ count, closest, routes, matrix }: Extras): boolean {
  return Boolean(count || closest || routes || matrix);
}

/** Whether the block's questions get cheaper with their number, so that it should gather more before it is answered. */
export function gainsFromMore(block: QuestionBlock, extras: Extras): boolean {
  const { call } = block.kernel.owner(SolverKernel);
  const isOnBase = Boolean(block.base?.obstacles);
  if (block.count === 0 || needsHost(extras) || (extras.path && !isOnBase) || isAllFormula(block)) return false;
  if (!isOnBase && !call.sharesBoard(block.count - 1, block.count >> 1) && !block.uses(Column.FLAGS)) return false;
  // A few rows speak for all. One that has failed, or has obstacles of its own, leaves it to one before it.
  const rows = [1, 0.9, 0.7, 0.5].flatMap((share) => {
    const sampled = Math.floor(share * (block.count - 1));
    for (let row = sampled; row >= 0 && row > sampled - STAND_INS; row--) if (call.canLeadRun(row)) return row;
    return [];
  });
  if (rows.length < (isOnBase ? 1 : 3)) return false;
  const obstaclesOf = (row: number): number => block.value(Column.OBSTACLE_COUNT, row);
  if (isOnBase && rows.some((row) => obstaclesOf(row) === 0)) return true;
  if (extras.path || !rows.every((row) => call.sharesBoard(rows[0], row))) return false;
  if (obstaclesOf(rows[0]) > 0) return rows[0] > rows[rows.length - 1] || obstaclesOf(rows[0]) <= MOST_HELD_OBSTACLES;
  return rows.some((row) => !block.pieceOf(row).leapsLikeKnight);
}

function isAllFormula(block: QuestionBlock): boolean {
  if (block.base?.obstacles || block.uses(Column.OBSTACLE_COUNT)) return false;
  return block.pieces.every((piece) => piece.leapsLikeKnight);
}

/** Whether some of the block's rows may be cheaper together. Call it after `beginRows`. */
export function hasRuns(block: QuestionBlock): boolean {
  if (block.count < SHORTEST_RUN || isAllFormula(block)) return false;
  return block.kernel.owner(SolverKernel).call.findRun(0, SHORTEST_RUN) < block.count;
}

/** Answers the rows that are cheaper together. The kernel must have the block's pieces and base. */
export function* answerRuns(block: QuestionBlock, team: Team | undefined): Work {
  const { call } = block.kernel.owner(SolverKernel);
  const isOnBase = Boolean(block.base?.obstacles);
  for (let first = call.findRun(0, SHORTEST_RUN); first < block.count; ) {
    const end = call.endOfRun(first);
    const isOpen = !isOnBase && block.value(Column.OBSTACLE_COUNT, first) === 0;
    for (const [index, piece] of block.pieces.entries()) {
      for (let nth = 0; nth < block.answersPerRow && !(isOpen && piece.leapsLikeKnight); nth++) {
        if (call.markRun(first, end, index, nth) < SHORTEST_RUN) continue;
        call.loadRowBoard(first);
        yield* answerPairs(block.kernel, pairsOf(block, first, first, end, index, nth), { team });
      }
    }
    first = call.findRun(end, SHORTEST_RUN);
  }
}

/** Traces the paths of a block's rows from one on, and returns the first row that it has not come to. */
export type Trace = (first: number) => Work<number>;

/** The same with paths, for the rows on the bare base that have the piece of the first. */
export function* measureForPaths(block: QuestionBlock): Work<Trace | undefined> {
  const { call } = block.kernel.owner(SolverKernel);
  if (!block.base?.obstacles || block.answersPerRow > 1) return undefined;
  let model = 0;
  while (model < block.count && !(call.canLeadRun(model) && block.value(Column.OBSTACLE_COUNT, model) === 0)) model++;
  if (block.count - model < SHORTEST_RUN) return undefined;
  const piece = block.value(Column.PIECE, model);
  call.markRun(model, block.count, piece, 0);
  call.loadRowBoard(model);
  const tracer = new Tracer(block.kernel, pairsOf(block, model, 0, block.count, piece, 0), block.base.obstacles);
  yield* tracer.measure();
  return (first) => {
    call.loadRowBoard(model);
    return tracer.trace(first);
  };
}

function pairsOf(block: QuestionBlock, model: number, first: number, end: number, piece: number, nth: number): Pairs {
  const { call } = block.kernel.owner(SolverKernel);
  const addressOf = (column: number): number => 4 * (block.wordOf(column) + first);
  return {
    rows: block.value(Column.ROWS, model),
    columns: block.value(Column.COLUMNS, model),
    piece: block.pieces[piece],
    count: end - first,
    fromRows: addressOf(Column.FROM_ROW),
    fromColumns: addressOf(Column.FROM_COLUMN),
    toRows: addressOf(Column.TO_ROW),
    toColumns: addressOf(Column.TO_COLUMN),
    limits: block.uses(Column.LIMIT) ? addressOf(Column.LIMIT) : 0,
    moves: addressOf(Column.MOVES + nth),
    searchAlone: (index) => call.searchRow(first + index, nth),
  };
}
