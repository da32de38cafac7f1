import { parseBoardText } from "../formats/boards.ts";
import { withBitmap } from "../formats/defaults.ts";
import type { Bitmap } from "../model/bitmap.ts";
import { checkSearchable, isOnBoard, offBoard } from "../model/checks.ts";
import { type Problem, ScenarioError } from "../model/errors.ts";
import { type BatchOptions, parseOptions, type SolveOptions } from "../model/options.ts";
import { type Piece, parsePiece } from "../model/pieces.ts";
import type { Board, Square } from "../model/question.ts";
import { isName, nameOf, parseBoard, parseSquare, type Scenario, type SquareName } from "../model/scenario.ts";
import { quote } from "../model/wording.ts";
import { withoutPauses } from "../solver/dissection.ts";
import { movesFrom, solvePairs } from "../solver/solver.ts";
import { type Answer, askMap, askRoute, type DistanceMap, type MapOptions } from "./ask.ts";

type Place = Square | SquareName;
type Question<End> = Omit<Scenario<End>, "board" | "blocked">;
type PieceOption = Pick<SolveOptions, "piece">;

/** A board that is loaded once, for many questions. Its obstacles can be changed between them. */
export class PreparedBoard {
  readonly rows: number;
  readonly columns: number;
  /** About the obstacles that it was made with: those off the board are ignored. */
  readonly warnings: readonly string[];
  #board: Board & { bitmap: Bitmap };
  /** What a line of defaults gave besides the board. */
  #defaults: { piece?: SolveOptions["piece"]; maxMoves?: number } = {};

  /** `size` is a side or `[rows, columns]`. Throws `ScenarioError`. */
  constructor(size: number | readonly [rows: number, columns: number], blocked: readonly Place[] = []) {
    const warnings: string[] = [];
    const board = parseBoard(size, blocked, warnings);
    checkSearchable(board, "a prepared board");
    this.rows = board.rows;
    this.columns = board.columns;
    this.warnings = warnings;
    this.#board = withBitmap(board);
  }

  /**
   * Reads a Moving AI map, a drawing or a line of defaults. Throws `InvalidBatchError`, which names the line, or
   * `ScenarioError`.
   */
  static parse(text: string | Uint8Array, options: Pick<BatchOptions, "legend" | "origin"> = {}): PreparedBoard {
    const notices: Problem[] = [];
    const decoded = typeof text === "string" ? text : new TextDecoder().decode(text);
    const bytes = new TextEncoder().encode(decoded.replace(/^\ufeff/, ""));
    const { board, keys } = parseBoardText(bytes, parseOptions(options), notices);
    const other = Object.keys(keys).find((key) => key !== "piece" && key !== "maxMoves");
    if (!board) throw new ScenarioError('the defaults have no "board"');
    if (other)
      throw new ScenarioError(`a prepared board takes no "${other}" from its defaults: give it with each question`);
    checkSearchable(board, "a prepared board");
    const prepared = new PreparedBoard([board.rows, board.columns]);
    if (board.bitmap) prepared.#board = { ...board, bitmap: board.bitmap };
    prepared.#defaults = keys;
    return Object.assign(prepared, { warnings: notices.map(({ message }) => message) });
  }

  /** Puts an obstacle on a square. */
  block(square: Place): this {
    this.#board.bitmap.block(...this.#check(square));
    return this;
  }

  /** Takes the obstacle off a square, if it has one. */
  unblock(square: Place): this {
    this.#board.bitmap.unblock(...this.#check(square));
    return this;
  }

  isBlocked(square: Place): boolean {
    return this.#board.bitmap.isBlocked(...this.#check(square));
  }

  /** As the function `solve`, for a scenario without `board` and `blocked`. */
  solve(question: Question<SquareName>, options?: SolveOptions): Answer<SquareName>;
  solve(question: Question<Square>, options?: SolveOptions): Answer;
  solve(question: unknown, options: SolveOptions = {}): Answer<Place> {
    return askRoute(this.#withDefaults(question, options), options, this.#board);
  }

  /** As the function `distanceMap`, for a scenario without `board` and `blocked`. */
  distanceMap(
    question: Omit<Question<Place>, "to"> | Omit<Question<Place>, "from">,
    options: MapOptions = {},
  ): DistanceMap {
    return askMap(this.#withDefaults(question, options), options, this.#board);
  }

  /**
   * The moves for many questions, with -1 for unreachable. Together they cost far less than one at a time.
   * `pairs` is from row, from column, to row, to column, and so on.
   */
  distances(pairs: Int32Array | readonly number[], options: PieceOption = {}): Int32Array {
    const board = this.#board;
    if (!(Array.isArray(pairs) || ArrayBuffer.isView(pairs)) || pairs.length % 4 !== 0) {
      throw new ScenarioError("the pairs must be an Int32Array with four numbers for each question");
    }
    for (let at = 0; at < pairs.length; at += 2) {
      const [row, column] = [pairs[at], pairs[at + 1]];
      if (Number.isInteger(row) && Number.isInteger(column) && isOnBoard(board, row, column)) continue;
      const reason =
        Number.isInteger(row) && Number.isInteger(column)
          ? offBoard(at % 4 === 0 ? "start" : "target", row, column, board)
          : `${quote([row, column])} is not a square in whole numbers`;
      throw new ScenarioError(`pair ${Math.floor(at / 4)}: ${reason}`);
    }
    const question = { board, piece: this.#pieceOf(options), maxMoves: this.#defaults.maxMoves ?? Infinity };
    const work = solvePairs(question, pairs.length / 4, (words, columns, first, end) => {
      for (const [index, column] of columns.entries()) {
        for (let pair = first; pair < end; pair++) words[column + pair - first] = pairs[4 * pair + index];
      }
    });
    return withoutPauses(work);
  }

  /** The squares that the piece can reach from this one in one move. */
  movesFrom(square: SquareName, options?: PieceOption): SquareName[];
  movesFrom(square: Square, options?: PieceOption): Square[];
  movesFrom(square: Place, options: PieceOption = {}): Place[] {
    const squares = movesFrom({ board: this.#board, piece: this.#pieceOf(options) }, this.#check(square));
    return isName(square) ? squares.map(nameOf) : squares;
  }

  #check(square: Place): Square {
    return parseSquare(square, "square", "square", this.#board);
  }

  /** A call's own option says more than the board's defaults do. */
  #withDefaults(question: unknown, options: PieceOption): unknown {
    const { piece, maxMoves } = this.#defaults;
    if ((piece ?? maxMoves) === undefined || typeof question !== "object" || question === null) return question;
    return { piece: options.piece ?? piece, maxMoves, ...question };
  }

  #pieceOf({ piece = this.#defaults.piece }: PieceOption): Piece {
    return parsePiece(parseOptions({ piece }).piece ?? "knight");
  }
}
