// The readers' side of the kernel, which adds ordinary records to the block by itself and stops at any other.

import { copyInto } from "../io/bytes.ts";
import type { Position, QuestionBlock } from "../model/block.ts";
import { INFINITE } from "../model/kernel/columns.ts";
import { LIMITS } from "../model/limits.ts";
import type { Piece } from "../model/pieces.ts";
import type { Defaults } from "./defaults.ts";
import type { ReaderContext } from "./format.ts";
import { ABSENT, Field, MAP_NAME_BYTES, MOST_FIELDS, NUMBER_FIELDS } from "./kernel/fields.ts";

type Area = "TEXT" | "NUMBERS" | "CHECKPOINTS" | "CSV_FIELDS" | "LAYOUT_FIELDS" | "DEFAULT_NUMBERS" | "MAP_NAME";

/** The names that a CSV's header and a layout share. */
export const COLUMN_FIELDS = {
  from_row: Field.FromRow,
  from_col: Field.FromColumn,
  to_row: Field.ToRow,
  to_col: Field.ToColumn,
  size: Field.Size,
  rows: Field.Rows,
  cols: Field.Columns,
  id: Field.Id,
  piece: Field.Piece,
  blocked: Field.Blocked,
  max_moves: Field.MaxMoves,
} as const;

/** The exports of kernel/index.ts. Each is explained where it is defined. */
export interface ReaderCalls extends Record<Area, { value: number }> {
  setRules(
    origin: number,
    rows: number,
    columns: number,
    isFixed: boolean,
    longestSide: number,
    searchSquares: number,
  ): void;
  addPiece(needsSearch: boolean): number;

  inputRoom(bytes: number): number;
  inputLine(): number;
  readCsv(start: number, line: number, offset: number, delimiter: number, keeps: boolean): number;
  readJsonLines(start: number, line: number, offset: number): number;
  readJsonObjects(start: number, line: number, offset: number, inList: boolean): number;
  readAlgebraic(start: number, line: number, offset: number, most: number): number;

  prepareDigitShuffles(): void;
  scan(bytes: number, count: number): number;
  scannedCheckpoints(): number;
  scannedLineBreaks(): number;
  setLayout(): void;
  readScenarios(first: number, count: number, most: number): number;
  readObstacles(first: number, pairs: number, rows: number, columns: number): number;
}

/** One of the kernel's readers of text, with its own arguments bound. */
export type TextReader = (start: number, line: number, offset: number) => number;

/** The kernel counts records in 31 bits. */
export const MOST_AT_ONCE = 2 ** 30;
/** No record in this much text passes a limit on its length or its squares. */
const LONGEST_TEXT = 4 << 20;
const PIECE_NAME = /^[ -~]{1,15}$/;

export class FastPath {
  readonly call: ReaderCalls;
  private readonly block: QuestionBlock;
  private knownPieces = 0;
  /** The text that the kernel has a copy of. */
  private loaded: Uint8Array | undefined;

  /** False where the defaults have what only the careful path can add to a scenario. */
  private readonly isUsable: boolean;

  /** Begins the context's block. Its rows are asked for the `pieces`, unless they name their own. */
  constructor({ block, defaults, board, piece }: ReaderContext, origin: number, pieces = [piece]) {
    block.begin(pieces);
    block.base = defaults.board?.bitmap;
    this.block = block;
    this.call = block.kernel.calls<ReaderCalls>();
    const [rows, columns] = [board?.rows ?? 0, board?.columns ?? 0].map((side) =>
      side === Infinity ? INFINITE : side,
    );
    this.call.setRules(origin, rows, columns, defaults.board !== undefined, LIMITS.openSide, LIMITS.searchSquares);
    this.learnPieces();
    this.isUsable = this.setDefaults(defaults.keys);
  }

  /** Returns whether the kernel can stand in for all of them. */
  private setDefaults(keys: Defaults["keys"]): boolean {
    const { from = [ABSENT, ABSENT], to = [ABSENT, ABSENT], maxMoves = ABSENT, piece: _, ...others } = keys;
    // No route is as long as a limit that does not fit the kernel's numbers.
    const limit = Math.min(maxMoves as number, 2 ** 31 - 1);
    const numbers = [ABSENT, ABSENT, ABSENT, limit, from, to].flat() as number[];
    const areSquares = [from, to].every((square) => Array.isArray(square) && square.length === 2);
    this.block.kernel.words.set(numbers.slice(0, NUMBER_FIELDS), this.call.DEFAULT_NUMBERS.value / 4);
    return Object.keys(others).length === 0 && areSquares && numbers.every((value) => value === (value | 0));
  }

  /** Tells the kernel what a row's cells or a scenario's numbers stand for. */
  setFields(area: "CSV_FIELDS" | "LAYOUT_FIELDS", fields: readonly Field[]): void {
    const { bytes, words } = this.block.kernel;
    bytes.set([...fields, Field.End, Field.Skip], this.call[area].value);
    // An empty cell is no way to ask for half of a default square.
    for (const field of fields) {
      if (field >= Field.FromRow && field <= Field.ToColumn)
        words[this.call.DEFAULT_NUMBERS.value / 4 + field] = ABSENT;
    }
  }

  /** The reader of rows with these cells, if the kernel can take them. */
  csvReader(fields: readonly Field[], delimiter: number, { mapName = "", keeps = false }): TextReader | undefined {
    const name = new TextEncoder().encode(`${mapName}\0`);
    if (fields.length >= MOST_FIELDS || name.length > MAP_NAME_BYTES) return undefined;
    this.setFields("CSV_FIELDS", fields);
    this.block.kernel.bytes.set(name, this.call.MAP_NAME.value);
    return (start, line, offset) => this.call.readCsv(start, line, offset, delimiter, keeps);
  }

  /**
   * Adds the ordinary records of `text` from byte `start`, which is at `position` in the batch. Returns how far it got.
   * Text that has changed must come as another array.
   */
  readText(text: Uint8Array, start: number, position: Position, read: TextReader): { bytes: number; lines: number } {
    if (text.length > LONGEST_TEXT || !this.isUsable) return { bytes: 0, lines: 0 };
    if (text !== this.loaded) {
      const address = this.call.inputRoom(text.length) >>> 0;
      copyInto(this.block.kernel.bytes, address, text);
      this.loaded = text;
    }
    this.learnPieces();
    const { line, offset } = this.block.relative(position);
    return { bytes: read(start, line, offset) - start, lines: this.call.inputLine() - line };
  }

  /** The fast path knows a piece once the careful path has met it. */
  private learnPieces(): void {
    for (const { pieces } = this.block; this.knownPieces < pieces.length; ) this.learn(pieces[this.knownPieces++]);
  }

  private learn(piece: Piece): void {
    const address = this.call.addPiece(!piece.leapsLikeKnight);
    if (piece.text === piece.name && PIECE_NAME.test(piece.name))
      new TextEncoder().encodeInto(piece.name, this.block.kernel.bytes.subarray(address));
  }
}
