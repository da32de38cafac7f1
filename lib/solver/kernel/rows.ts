// Answers the ordinary rows of the block in hand, and finds the runs of rows that share a board for the planner.

import { block, columnAt, isUsed, obstacles, PAIR, paths, setValue, valueAt } from "../../model/kernel/block";
import {
  COLUMNS,
  FAILED,
  FLAGS,
  FROM_COLUMN,
  FROM_ROW,
  LIMIT,
  MAX_PIECES,
  MOVES,
  NOT_IN_COLUMNS,
  OBSTACLE_COUNT,
  OBSTACLE_START,
  PATH_START,
  PIECE,
  ROWS,
  TO_COLUMN,
  TO_ROW,
} from "../../model/kernel/columns";
import { answer, answerBoth, second } from "./choose";
import { OTHER_PIECE, TINY_SIDE, UNANSWERED } from "./constants";
import { fourDistances, ROOMY_SIDE } from "./formula";
import { copyTrace, hasTrace } from "./many/traces";
import { loadBoard } from "./obstacles";
import { FORMULA, ledger, NO_BOUND, spend, UNREACHABLE, used } from "./outcome";
import { Piece } from "./pieces";
import { beginPath, NO_PATH, question, wantsPath } from "./question";

/** In MOVES: a row that waits for a single search. One that the planner is asked about has UNANSWERED. */
const WAITING: i32 = -3;
const PATH_BYTES: usize = 256 * 1024;
const ROW_WORK: i32 = 4;
const SKIPPED_ROWS: i32 = 65_536;

/** The address of each of the block's pieces. */
const PIECES = memory.data(MAX_PIECES * 4, 16);

/** How the block is to be answered. */
@unmanaged
class Task {
  isOnBase: bool = false;
  /** Whether each row is asked for the knight and the horse. */
  isForBoth: bool = false;
  longestPath: i32 = 0;
  /** Whether MOVES has the planner's answers, and marks for the other rows. */
  isPlanned: bool = false;
}
const task = changetype<Task>(memory.data(offsetof<Task>()));

export function setBlockPiece(index: i32, piece: usize): void {
  store<usize>(PIECES + (index << 2), piece);
}

export function beginRows(isOnBase: bool, isForBoth: bool, longestPath: i32): void {
  task.isOnBase = isOnBase;
  task.isForBoth = isForBoth;
  task.longestPath = longestPath;
  task.isPlanned = false;
  question.delivery++;
}

/** Returns the first row that it did not answer: it stops at one for the host, or after so much work. */
export function solveRows(first: i32, end: i32, work: i32): i32 {
  paths.length = 0;
  takeTask();
  const isPlain = !(isUsed(FLAGS) || isUsed(PIECE) || isUsed(LIMIT) || isUsed(OBSTACLE_COUNT) || task.isOnBase);
  const byFours = isPlain && !task.isForBoth && task.longestPath === NO_PATH && pieceAt(0).kind !== OTHER_PIECE;
  const mayBeAnswered = task.isPlanned && !isUsed(FLAGS) && !task.isForBoth && task.longestPath === NO_PATH;
  const workBefore = ledger.work;
  let row = first;
  while (row < end && ledger.work - workBefore < work && paths.length < PATH_BYTES) {
    if (byFours) row = solveFours(row, end);
    else if (mayBeAnswered) row = skipAnswered(row, min(end, row + SKIPPED_ROWS));
    if (row === end || !solveRow(row)) break;
    spend(ROW_WORK);
    row++;
  }
  return row;
}

/** The host's own questions may have come between. */
function takeTask(): void {
  question.isOnBase = task.isOnBase;
  question.longestPath = task.longestPath;
  question.avoidedCount = 0;
}

/** Passes over rows that the planner has answered, four at a time. */
function skipAnswered(first: i32, end: i32): i32 {
  let row = first;
  for (const moves = columnAt(MOVES); row + 4 <= end; row += 4) {
    if (v128.any_true(i32x4.lt_s(v128.load(moves + (row << 2)), i32x4.splat(UNREACHABLE)))) break;
  }
  spend(row - first);
  return row;
}

function solveFours(first: i32, end: i32): i32 {
  used(FORMULA);
  const stride = columnAt(1) - columnAt(0);
  const roomy = i32x4.splat(ROOMY_SIDE);
  let at = columnAt(ROWS) + (first << 2);
  let row = first;
  for (; row + 4 <= end; row += 4, at += 16) {
    const rows = v128.load(at);
    const columns = v128.load(at + COLUMNS * stride);
    if (v128.any_true(i32x4.lt_s(i32x4.min_s(rows, columns), roomy))) break;
    const moves = fourDistances(
      rows,
      columns,
      v128.load(at + FROM_ROW * stride),
      v128.load(at + FROM_COLUMN * stride),
      v128.load(at + TO_ROW * stride),
      v128.load(at + TO_COLUMN * stride),
    );
    v128.store(at + MOVES * stride, moves);
  }
  return row;
}

/** @inline */
function solveRow(row: i32): bool {
  if (!isInColumns(row)) {
    setValue(MOVES, row, 0);
    setValue(MOVES + 1, row, 0);
    return (valueAt(FLAGS, row) & FAILED) !== 0;
  }
  if (task.isPlanned && task.longestPath !== NO_PATH) {
    if (takeTrace(row)) return true;
  } else if (task.isPlanned) {
    for (let nth = 0; nth <= i32(task.isForBoth); nth++) {
      if (valueAt(MOVES + nth, row) < UNREACHABLE) setValue(MOVES + nth, row, searchRow(row, nth));
    }
    return true;
  }
  takeRow(row);
  const piece = valueAt(PIECE, row);
  const moves = task.isForBoth ? answerBoth(pieceAt(piece), pieceAt(piece + 1)) : answer(pieceAt(piece));
  setValue(MOVES, row, moves);
  if (task.isForBoth) setValue(MOVES + 1, row, second.moves);
  if (task.longestPath === NO_PATH) return true;
  setValue(PATH_START, row, question.pathStart);
  setValue(PATH_START + 1, row, second.pathStart);
  // The host has the words for a path that is too long.
  return max(moves, task.isForBoth ? second.moves : 0) <= task.longestPath;
}

/** Returns whether the planner has left nothing to search for. */
function takeTrace(row: i32): bool {
  const moves = valueAt(MOVES, row);
  if (!(hasTrace(row) && wantsPath(moves))) return moves === UNREACHABLE;
  copyTrace(row, beginPath(moves));
  setValue(PATH_START, row, question.pathStart);
  return true;
}

/** The moves of a row's first or second piece, with no path. */
export function searchRow(row: i32, nth: i32): i32 {
  takeRow(row);
  question.longestPath = NO_PATH;
  return answer(pieceAt(valueAt(PIECE, row) + nth));
}

/** @inline */
function takeRow(row: i32): void {
  question.rows = valueAt(ROWS, row);
  question.columns = valueAt(COLUMNS, row);
  question.fromRow = valueAt(FROM_ROW, row);
  question.fromColumn = valueAt(FROM_COLUMN, row);
  question.toRow = valueAt(TO_ROW, row);
  question.toColumn = valueAt(TO_COLUMN, row);
  question.bound = (valueAt(LIMIT, row) - 1) & NO_BOUND;
  question.obstacleCount = valueAt(OBSTACLE_COUNT, row);
  question.obstacles = obstacles.start + valueAt(OBSTACLE_START, row) * PAIR;
}

/** @inline */
function pieceAt(index: i32): Piece {
  assert(index < MAX_PIECES);
  return changetype<Piece>(load<usize>(PIECES + (index << 2)));
}

/** @inline */
function isInColumns(row: i32): bool {
  return (valueAt(FLAGS, row) & NOT_IN_COLUMNS) === 0;
}

/** Whether a row is in the columns, and on the same board as `model`, which is. */
export function sharesBoard(model: i32, row: i32): bool {
  return (
    valueAt(OBSTACLE_START, row) === valueAt(OBSTACLE_START, model) &&
    valueAt(OBSTACLE_COUNT, row) === valueAt(OBSTACLE_COUNT, model) &&
    valueAt(ROWS, row) === valueAt(ROWS, model) &&
    valueAt(COLUMNS, row) === valueAt(COLUMNS, model) &&
    isInColumns(row)
  );
}

/** Whether a row is in the columns, and on a board that is large enough for many questions to be cheaper together. */
export function canLeadRun(row: i32): bool {
  return max(valueAt(ROWS, row), valueAt(COLUMNS, row)) > TINY_SIDE && isInColumns(row);
}

/** The first row from `first` on that begins a run of `least` rows or more, or else the block's count. */
export function findRun(first: i32, least: i32): i32 {
  for (let row = first; row < block.count; ) {
    const end = canLeadRun(row) ? endOfRun(row) : row + 1;
    if (end - row >= least) return row;
    row = end;
  }
  return block.count;
}

/**
 * A run goes on over rows that are not in the columns. One on the bare base, which a block's rows come back to, goes on
 * over those with obstacles of their own too.
 */
export function endOfRun(first: i32): i32 {
  if (task.isOnBase && valueAt(OBSTACLE_COUNT, first) === 0) return block.count;
  let row = first + 1;
  while (row < block.count && (sharesBoard(first, row) || !isInColumns(row))) row++;
  return row;
}

/** Marks the rows of a run whose first or second piece is this one as UNANSWERED, and counts them. */
export function markRun(first: i32, end: i32, piece: i32, nth: i32): i32 {
  if (!task.isPlanned) {
    task.isPlanned = true;
    const mayDiffer = isUsed(FLAGS) || isUsed(PIECE) || task.isForBoth || (task.isOnBase && isUsed(OBSTACLE_COUNT));
    const asksAll = !mayDiffer && piece === 0 && end - first === block.count;
    markAll(MOVES, asksAll ? UNANSWERED : WAITING);
    if (asksAll) return block.count;
    if (task.isForBoth) markAll(MOVES + 1, WAITING);
  }
  let count = 0;
  for (let row = first; row < end; row++) {
    if (valueAt(MOVES + nth, row) >= UNREACHABLE) continue;
    const isAsked = valueAt(PIECE, row) + nth === piece && sharesBoard(first, row);
    setValue(MOVES + nth, row, isAsked ? UNANSWERED : WAITING);
    count += i32(isAsked);
  }
  return count;
}

function markAll(column: i32, mark: i32): void {
  for (let at = columnAt(column), end = at + (block.count << 2); at < end; at += 16) v128.store(at, i32x4.splat(mark));
}

export function loadRowBoard(row: i32): void {
  takeTask();
  takeRow(row);
  loadBoard(false);
}
