import { ZERO } from "../../io/ascii.ts";
import { mayBeGrouped, plain, wholeNumber } from "../../io/typed.ts";
import { ScenarioError } from "../../model/errors.ts";
import { readsAsSquares, refuseRule } from "../../model/keys.ts";
import { quote } from "../../model/wording.ts";
import { parseSquaresOrNames } from "../squares.ts";
import type { ColumnName, Columns } from "./header.ts";

const SMALL_DIGITS = 9;
/** How R, pandas, numpy and databases write a missing value. A spreadsheet's `#N/A` is a failed look-up, and stays an error. */
const MISSING = /^(na|n\/a|nan|none|null|<na>|\\n)$/i;
const TWO_NUMBERS = /^[\s([]*[-+]?\d+[\s,]+[-+]?\d/;
const INFINITE = /^\+?inf(init[ey])?$/i;

/** Turns the cells of a row into a scenario object. */
export class RowScenarios {
  private readonly columns: Columns;
  /** Whether the batch has a board for a row that gives no size. */
  private readonly hasBoard: boolean;
  /** Where commas do not separate the cells, "1.000" may be a thousand as well as one. */
  private readonly pointIsDecimal: boolean;
  /** Batches often ask about one board many times, so the last list of obstacles is kept. */
  private blocked = { text: "", squares: [] as unknown[] };

  constructor(columns: Columns, delimiter: string, hasBoard: boolean) {
    this.hasBoard = hasBoard;
    this.columns = columns;
    this.pointIsDecimal = delimiter === ",";
  }

  idOf(cells: string[]): string | undefined {
    const place = this.columns.places.id;
    return (place !== undefined && cells[place]) || undefined;
  }

  scenarioOf(cells: string[]): Record<string, unknown> {
    for (const { name, place, suspicion } of this.columns.unknown) {
      if (suspicion && !MISSING.test(cells[place] ?? "")) refuseRule("column", name, suspicion, cells[place]);
    }
    const scenario: Record<string, unknown> = {
      board: this.boardOf(cells),
      from: this.endOf(cells, "from"),
      to: this.endOf(cells, "to"),
    };
    const id = this.idOf(cells);
    const piece = this.cell(cells, "piece");
    const blocked = this.cell(cells, "blocked");
    const avoid = this.cell(cells, "avoid");
    const maxMoves = this.cell(cells, "max_moves");
    if (id) scenario.id = id;
    if (piece) scenario.piece = piece.startsWith("{") ? piece : plain(piece);
    if (maxMoves) scenario.maxMoves = INFINITE.test(maxMoves) ? Infinity : this.number(cells, "max_moves");
    if (blocked) {
      if (blocked !== this.blocked.text)
        this.blocked = { text: blocked, squares: parseSquaresOrNames(blocked, "blocked") };
      scenario.blocked = this.blocked.squares;
    }
    // Words there are a label, which the scenario's own check warns of.
    if (avoid)
      scenario.avoid =
        TWO_NUMBERS.test(avoid) || readsAsSquares(avoid, true) ? parseSquaresOrNames(avoid, "avoid") : avoid;
    return scenario;
  }

  /** Empty where it is missing. */
  private cell(cells: string[], name: ColumnName): string {
    const place = this.columns.places[name];
    const cell = place === undefined ? "" : (cells[place] ?? "");
    return cell.length > 1 && cell.length < 5 && MISSING.test(cell) ? "" : cell;
  }

  private endOf(cells: string[], end: "from" | "to"): unknown {
    const [row, column] = end === "from" ? (["from_row", "from_col"] as const) : (["to_row", "to_col"] as const);
    if (this.columns.places[row] !== undefined) return [this.number(cells, row), this.number(cells, column)];
    const squares = parseSquaresOrNames(this.cell(cells, end), end);
    return squares.length > 1 ? squares : squares[0];
  }

  /** Undefined where the row leaves it to the batch. */
  private boardOf(cells: string[]): unknown {
    const size = this.cell(cells, "size");
    if (this.cell(cells, "rows") === "" && this.cell(cells, "cols") === "") {
      if (size === "" && this.hasBoard) return undefined;
      if (this.columns.places.size === undefined) return this.number(cells, "rows");
      return size.length > 2 && INFINITE.test(plain(size)) ? "infinite" : this.number(cells, "size");
    }
    const board = [this.number(cells, "rows"), this.number(cells, "cols")];
    if (size === "" || board.every((side) => side === this.number(cells, "size"))) return board;
    throw new ScenarioError(`size is ${quote(size)}, but rows and cols say ${board[0]} × ${board[1]}`);
  }

  private number(cells: string[], name: ColumnName): number {
    const cell = cells[this.columns.places[name] ?? cells.length] ?? "";
    if (cell === "" || cell.length > SMALL_DIGITS) return this.carefulNumber(cell, name);
    let value = 0;
    for (let at = 0; at < cell.length; at++) {
      const digit = cell.charCodeAt(at) - ZERO;
      if (digit < 0 || digit > 9) return this.carefulNumber(cell, name);
      value = value * 10 + digit;
    }
    return value;
  }

  private carefulNumber(cell: string, name: string): number {
    const text = plain(cell).trim();
    if (text === "") throw new ScenarioError(`${name} is empty`);
    if (mayBeGrouped(text) && !(this.pointIsDecimal && text.includes("."))) {
      throw new ScenarioError(`${name} is ${quote(cell)}, which may be thousands or decimals: write plain digits`);
    }
    const whole = wholeNumber(text);
    if (whole === undefined) throw new ScenarioError(`${name} must be a whole number, not ${quote(cell)}`);
    return whole;
  }
}
