// What the stages of the pipeline hand to each other: readers fill a block of questions, the solver answers it, and a
// writer or the checker takes the answers. Ordinary rows are columns in the kernel's memory; what is rare is beside them.
import type { Kernel } from "../wasm/instance.ts";
import type { Bitmap } from "./bitmap.ts";
import type { Problem } from "./errors.ts";
import * as Column from "./kernel/columns.ts";
import type { Piece } from "./pieces.ts";
import type { Board, Question, Solution, Square } from "./question.ts";

/** A place in a text: bytes from its start, and the line there. */
export interface Position {
  offset: number;
  line: number;
}

/** What a row has that its columns cannot hold. */
export interface Details {
  id?: string | number;
  /** The cells of a CSV's row as they were written, for the `keep` option. */
  source?: readonly string[];
  /** One with lists, squares to avoid or a bitmap of its own, or with a piece that the block's table had no room for. */
  question?: Question;
  byName?: boolean;
  warnings?: readonly Problem[];
  /** Why the scenario cannot be answered. It keeps its place in the answer file. */
  error?: Problem;
  /** One for each of the row's pieces, where they have more than moves and a path. */
  solutions?: readonly Solution[];
}

interface Calls {
  blockAddress(): number;
  obstacleAddress(): number;
  textAddress(): number;
  textBytes(): number;
  pathAddress(): number;
  clearBlock(capacity: number, keepOpenList: boolean): void;
  extendBlock(capacity: number): void;
  isFull(): number;
  isUsed(column: number): number;
  setValue(column: number, row: number, value: number): void;
  appendObstacles(pairs: number): number;
  closeList(row: number): void;
  dropOpenList(): void;
  countUnreachable(first: number, end: number, answer: number): number;
}

/** The first fields of `Block` in kernel/block.ts. */
const [COUNT, FIRST, STRIDE] = [0, 1, 2];
/** About a chunk of the shortest records. With fewer, the host's work on each block costs more than the cache saves. */
const FIRST_ROWS = 32_768;
/** Only questions that share a board get this far, because each then makes the others cheaper. */
export const MOST_ROWS = FIRST_ROWS * 8 ** 2;
const MOST_TEXT_BYTES = 64 * 2 ** 20;
/** Of details, with their squares and warnings. */
const MOST_OBJECTS = 65_536;
/** Offsets in a block fit 31 bits. */
const LONGEST_SPAN = 2 ** 30;
const NO_OBSTACLES: readonly number[] = [];
const NO_POSITION: Position = { offset: 0, line: 1 };
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class QuestionBlock {
  readonly kernel: Kernel;
  /** The pieces that rows name by their index. It is only added to until the next `begin`. */
  pieces: Piece[] = [];
  /** With two, each row is asked for the first two pieces. */
  answersPerRow = 1;
  /** The board that every row is on, set before the first. A row's own obstacles add to it for that row alone. */
  base: Bitmap | undefined;
  /** How many rows the careful paths have ever added. */
  carefulRows = 0;
  readonly details = new Map<number, Details>();
  /** Warnings about the file and no one scenario, which come after the rows. */
  readonly notices: Problem[] = [];
  /** Set by a reader that puts a negative mark of its own in LINE, because lines are dear for it to count. */
  locate: ((mark: number) => Position) | undefined;

  private readonly call: Calls;
  private readonly fields: number;
  private capacity = 0;
  private start = NO_POSITION;
  private span = 0;
  private objects = 0;
  /** The rows before this one have no marks. */
  private located = 0;
  private lastBoard: { board: Board; obstacleStart: number } | undefined;

  constructor(kernel: Kernel) {
    this.kernel = kernel;
    this.call = kernel.calls<Calls>();
    this.fields = this.call.blockAddress() >>> 2;
  }

  /** Starts on a batch whose scenarios are asked for these pieces, unless they name their own. */
  begin(pieces: readonly Piece[]): void {
    this.pieces = pieces.slice();
    this.answersPerRow = pieces.length;
    this.locate = this.base = undefined;
    this.clear(false);
  }

  /** Drops the rows. Obstacles that a reader has added for the row to come stay, unless it says otherwise. */
  clear(keepOpenList = true): void {
    this.capacity = FIRST_ROWS;
    this.call.clearBlock(FIRST_ROWS, keepOpenList);
    if (this.details.size > 0) this.details.clear();
    if (this.notices.length > 0) this.notices.length = 0;
    this.span = this.objects = this.located = 0;
    this.lastBoard = undefined;
  }

  get count(): number {
    return this.kernel.words[this.fields + COUNT];
  }

  /** A reader must then wait until the block has been cleared or extended. */
  get isFull(): boolean {
    return this.isClosed || this.call.isFull() !== 0;
  }

  private get isClosed(): boolean {
    return this.notices.length > 0 || this.objects >= MOST_OBJECTS || this.span >= LONGEST_SPAN;
  }

  /** Makes room for more rows, unless the block is as large as one may be. */
  extend(): boolean {
    if (this.isClosed || this.count === MOST_ROWS || this.call.textBytes() >= MOST_TEXT_BYTES) return false;
    if (this.count === this.capacity) this.capacity *= 8;
    this.call.extendBlock(this.capacity);
    return true;
  }

  value(column: number, row: number): number {
    return this.kernel.words[this.wordOf(column) + row];
  }

  /** Where a column starts in the kernel's words, until the block is extended. */
  wordOf(column: number): number {
    const { words } = this.kernel;
    return ((words[this.fields + FIRST] >>> 0) + column * words[this.fields + STRIDE]) / 4;
  }

  /** Adds a row. Obstacles that went to `addObstacles` since the last row are its own too. */
  add(position: Position, question: Question, id?: string | number, warnings?: readonly Problem[]): void {
    const { board, from, to, maxMoves } = question;
    const piece = this.indexOf(question.piece);
    const row = this.addRow(position);
    if (id !== undefined || warnings?.length) this.note(row, { id, warnings });
    if (question.byName) this.note(row, { byName: true });
    const isOnePair = !question.listed && from.length === 1 && to.length === 1;
    if (!isOnePair || board.avoid || piece < 0 || board.bitmap !== this.base) {
      this.note(row, { question }, Column.NOT_IN_COLUMNS);
      this.objects += from.length + to.length + (board.blocked.length + (board.avoid?.length ?? 0)) / 2;
      if (board.bitmap !== this.base) this.objects += board.bitmap?.obstacles ?? 0;
      return;
    }
    this.addObstacles(board.blocked);
    this.call.closeList(row);
    const { words } = this.kernel;
    const stride = words[this.fields + STRIDE] >> 2;
    const at = this.wordOf(0) + row;
    words[at + Column.ROWS * stride] = board.rows === Infinity ? Column.INFINITE : board.rows;
    words[at + Column.COLUMNS * stride] = board.rows === Infinity ? Column.INFINITE : board.columns;
    words[at + Column.FROM_ROW * stride] = from[0][0];
    words[at + Column.FROM_COLUMN * stride] = from[0][1];
    words[at + Column.TO_ROW * stride] = to[0][0];
    words[at + Column.TO_COLUMN * stride] = to[0][1];
    if (piece > 0) this.call.setValue(Column.PIECE, row, piece);
    // No route is as long as a limit that does not fit the column.
    if (maxMoves < 2 ** 31 - 1) this.call.setValue(Column.LIMIT, row, maxMoves + 1);
  }

  /** Begins anew with so many copies of a question that the columns can hold. The caller then writes their ends. */
  repeat(question: Question, count: number): void {
    this.begin([question.piece]);
    this.base = question.board.bitmap;
    while (this.capacity < count) this.capacity *= 8;
    this.call.extendBlock(this.capacity);
    this.add(NO_POSITION, question);
    for (const column of [Column.ROWS, Column.COLUMNS, Column.LIMIT, Column.OBSTACLE_COUNT]) {
      const value = this.value(column, 0);
      if (value !== 0) this.kernel.words.fill(value, this.wordOf(column), this.wordOf(column) + count);
    }
    this.kernel.words[this.fields + COUNT] = count;
  }

  /** Whether an optional column may have anything but zeros. */
  uses(column: number): boolean {
    return this.call.isUsed(column) !== 0;
  }

  /** Adds a row for a scenario that cannot be answered. */
  addFailed(position: Position, error: Problem, id?: string | number): void {
    this.dropObstacles();
    this.note(this.addRow(position), { id, error }, Column.NOT_IN_COLUMNS | Column.FAILED);
  }

  /** Row, column, row, column… for the row to come. */
  addObstacles(squares: ArrayLike<number>): void {
    if (squares.length === 0) return;
    const address = this.call.appendObstacles(squares.length / 2);
    this.kernel.words.set(squares, address >>> 2);
  }

  dropObstacles(): void {
    this.call.dropOpenList();
  }

  /** Adds to a row's details. */
  note(row: number, details: Details, flags = 0): void {
    const earlier = this.details.get(row);
    this.details.set(row, earlier ? Object.assign(earlier, details) : details);
    this.call.setValue(Column.FLAGS, row, this.value(Column.FLAGS, row) | Column.HAS_DETAILS | flags);
    this.objects += 1 + (details.warnings?.length ?? 0);
  }

  /** A piece's place in `pieces`, where it is added if need be; -1 if there is no room. */
  indexOf(piece: Piece): number {
    if (piece === this.pieces[0]) return 0;
    const index = this.pieces.findIndex((known) => known.text === piece.text);
    return index >= 0 || this.pieces.length === Column.MAX_PIECES ? index : this.pieces.push(piece) - 1;
  }

  /** A position as LINE and OFFSET hold it. The first that is asked for becomes the block's start. */
  relative(position: Position): Position {
    if (this.count === 0) this.start = position;
    this.span = position.offset - this.start.offset;
    return { offset: this.span, line: position.line - this.start.line };
  }

  /** Where a row's scenario starts. */
  positionOf(row: number): Position {
    const line = this.value(Column.LINE, row);
    if (line < 0 && this.locate) return this.locate(line);
    return { offset: this.start.offset + this.value(Column.OFFSET, row), line: this.start.line + line };
  }

  /** Turns the reader's marks into positions, before it forgets what they stand for. */
  locateAll(): void {
    for (const { count } = this; this.located < count; this.located++) {
      this.place(this.located, this.positionOf(this.located));
    }
  }

  /** The scenario's own id, if it has one. */
  idOf(row: number): string | number | undefined {
    const id = this.textOf(Column.ID_START, row);
    if (id === undefined) return this.details.get(row)?.id;
    return this.value(Column.FLAGS, row) & Column.ID_IS_NUMBER ? Number(id) : id;
  }

  /** The span in ID_START or SOURCE_START and the column after it, if the row has one. */
  textOf(column: number, row: number): string | undefined {
    const bytes = this.value(column + 1, row);
    if (bytes === 0) return undefined;
    const start = (this.call.textAddress() >>> 0) + this.value(column, row);
    return decoder.decode(this.kernel.bytes.subarray(start, start + bytes));
  }

  /** The piece of a row's first or second answer. */
  pieceOf(row: number, answer = 0): Piece {
    const own = answer === 0 ? this.details.get(row)?.question?.piece : undefined;
    return own ?? this.pieces[this.value(Column.PIECE, row) + answer];
  }

  /** A row that has not failed, as an object that outlasts the block. */
  questionOf(row: number, answer = 0): Question {
    const kept = this.details.get(row)?.question;
    if (kept) return answer === 0 ? kept : { ...kept, piece: this.pieceOf(row, answer) };
    const limit = this.value(Column.LIMIT, row);
    return {
      board: this.boardOf(row),
      piece: this.pieceOf(row, answer),
      from: [this.squareOf(Column.FROM_ROW, row)],
      to: [this.squareOf(Column.TO_ROW, row)],
      listed: false,
      byName: this.details.get(row)?.byName,
      maxMoves: limit === 0 ? Infinity : limit - 1,
    };
  }

  /** The square in FROM_ROW or TO_ROW and the column after it. */
  squareOf(column: number, row: number): Square {
    return [this.value(column, row), this.value(column + 1, row)];
  }

  /** What the solver has found for a row that has not failed. */
  solutionOf(row: number, answer: number, withPath: boolean): Solution {
    const kept = this.details.get(row)?.solutions?.[answer];
    if (kept) return kept;
    const moves = this.value(Column.MOVES + answer, row);
    if (moves < 0) return { moves: null };
    if (!withPath) return { moves };
    const { words } = this.kernel;
    const path: Square[] = [];
    const first = (this.call.pathAddress() >>> 2) + 2 * this.value(Column.PATH_START + answer, row);
    for (let at = first; path.length <= moves; at += 2) path.push([words[at], words[at + 1]]);
    return { moves, path };
  }

  countUnreachable(first: number, end: number): number {
    const second = this.answersPerRow === 2 ? this.call.countUnreachable(first, end, 1) : 0;
    return this.call.countUnreachable(first, end, 0) + second;
  }

  private boardOf(row: number): Board {
    const side = (column: number): number => (this.value(column, row) < 0 ? Infinity : this.value(column, row));
    const [rows, columns] = [side(Column.ROWS), side(Column.COLUMNS)];
    const pairs = this.value(Column.OBSTACLE_COUNT, row);
    if (pairs === 0) return { rows, columns, blocked: NO_OBSTACLES, bitmap: this.base };
    const obstacleStart = this.value(Column.OBSTACLE_START, row);
    const last = this.lastBoard;
    if (last?.obstacleStart === obstacleStart && last.board.rows === rows && last.board.columns === columns) {
      return last.board;
    }
    const first = (this.call.obstacleAddress() >>> 2) + 2 * obstacleStart;
    const board = { rows, columns, blocked: this.kernel.words.slice(first, first + 2 * pairs), bitmap: this.base };
    this.lastBoard = { board, obstacleStart };
    return board;
  }

  private addRow(position: Position): number {
    const row = this.count;
    this.place(row, position);
    this.carefulRows++;
    this.kernel.words[this.fields + COUNT]++;
    return row;
  }

  private place(row: number, position: Position): void {
    const { line, offset } = this.relative(position);
    this.kernel.words[this.wordOf(Column.LINE) + row] = line;
    this.kernel.words[this.wordOf(Column.OFFSET) + row] = offset;
  }
}

/** The answers to a stretch of a block's rows. Their paths last until the solver goes on. */
export interface AnswerBlock {
  questions: QuestionBlock;
  first: number;
  end: number;
  /** Of an empty stretch: the solver waits for other threads, and goes on once this has resolved. */
  awaited?: Promise<void>;
}
