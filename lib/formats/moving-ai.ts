// The files of the Moving AI Lab's benchmarks: a .map is a board, and a .scen has questions about one.
import { LINE_FEED, RETURN, SPACE, TAB } from "../io/ascii.ts";
import { Lines } from "../io/lines.ts";
import { plain } from "../io/typed.ts";
import { Bitmap } from "../model/bitmap.ts";
import type { Position } from "../model/block.ts";
import { InvalidBatchError, ScenarioError } from "../model/errors.ts";
import { parseLegend, type Role, rolesBySymbol } from "../model/legend.ts";
import { LIMITS } from "../model/limits.ts";
import type { Board } from "../model/question.ts";
import { counted, grouped, quote } from "../model/wording.ts";
import { describeSize } from "./defaults.ts";
import { entryOf, failure } from "./entry.ts";
import type { TextReader } from "./fast-path.ts";
import type { Format } from "./format.ts";
import { Field } from "./kernel/fields.ts";
import { isBlank, LineReader } from "./line-reader.ts";

const TERRAIN = { free: ".GS", blocked: "@OTW" };
const MAP_HEADER = "a map starts with the lines type octile, height H, width W and map";
const [FREE, BLOCKED] = [1, 2];

/** A board, and the place where it ends. */
interface BoardText {
  board: Board;
  end: Position;
}

/**
 * Reads the map that `text` starts with. Gives `undefined` if that is not all there and more text follows.
 * Throws `InvalidBatchError`.
 */
export function readMap(text: Uint8Array, isWhole: boolean, firstLine: number, legend?: string): BoardText | undefined {
  const { rows, columns, end } = readMapHeader(text, firstLine);
  const roles = rolesBySymbol(TERRAIN, legend === undefined ? undefined : parseLegend(legend));
  const kinds = new Uint8Array(256);
  for (const [symbol, role] of roles)
    if (symbol < "\x7f") kinds[symbol.charCodeAt(0)] = role === "blocked" ? BLOCKED : FREE;
  if (!isWhole && text.length < end.offset + rows * columns) return undefined;

  const bitmap = new Bitmap(rows, columns);
  let { offset: at, line } = end;
  for (let row = 0; row < rows; row++) {
    const rowBefore = at;
    while (text[at] <= SPACE) at++;
    const breaks = lineBreaks(text, rowBefore, at);
    line += breaks;
    const isOnNewLine = row === 0 || breaks > 0;
    const rowStart = at;
    if (isOnNewLine) at = markRow(text, at, kinds, bitmap, row);
    if (isOnNewLine && at - rowStart === columns) continue;
    if (!isWhole && at >= text.length) return undefined;
    const cause =
      isOnNewLine || at >= text.length ? rowError(text, rowStart, at, bitmap, row, roles) : tooWide(columns);
    throw new InvalidBatchError(line, cause);
  }
  refuseMoreMap(text.subarray(at), kinds, line, bitmap);
  return {
    board: { rows, columns, blocked: [], bitmap: bitmap.obstacles > 0 ? bitmap : undefined },
    end: { offset: at, line },
  };
}

function readMapHeader(text: Uint8Array, firstLine: number): { rows: number; columns: number; end: Position } {
  const lines = new Lines(firstLine);
  lines.feed(text);
  lines.end();
  const sides: Record<string, number> = {};
  for (let words = lines.next(); words !== undefined; words = lines.next()) {
    const [name, value, more] = plain(words).toLowerCase().trim().split(/\s+/, 3);
    if (name === "" || name === "type") continue;
    if (name === "map" && value === undefined && sides.height && sides.width) {
      if (sides.height * sides.width <= LIMITS.searchSquares)
        return { rows: sides.height, columns: sides.width, end: lines.position() };
      throw new InvalidBatchError(lines.line, `the map passes the limit of ${grouped(LIMITS.searchSquares)} squares`);
    }
    if (!/^(height|width)$/.test(name) || !/^0*[1-9]\d*$/.test(value ?? "") || more !== undefined || sides[name]) {
      throw new InvalidBatchError(lines.line, `${MAP_HEADER}, but this line is ${quote(words)}`);
    }
    sides[name] = Number(value);
  }
  throw new InvalidBatchError(lines.line, `${MAP_HEADER}, but the file ends here`);
}

function lineBreaks(text: Uint8Array, start: number, end: number): number {
  let breaks = 0;
  for (let at = start; at < end; at++) {
    if (text[at] === LINE_FEED || (text[at] === RETURN && text[at + 1] !== LINE_FEED)) breaks++;
  }
  return breaks;
}

/** Returns where it stopped: at the row's end, or at a byte that is no symbol. */
function markRow(text: Uint8Array, start: number, kinds: Uint8Array, bitmap: Bitmap, row: number): number {
  const end = Math.min(start + bitmap.columns, text.length);
  let at = start;
  for (; at < end; at++) {
    const kind = kinds[text[at]];
    if (kind === BLOCKED) bitmap.block(row, at - start);
    else if (kind !== FREE) break;
  }
  return at;
}

function rowError(
  text: Uint8Array,
  start: number,
  stop: number,
  map: Bitmap,
  row: number,
  roles: Map<string, Role>,
): string {
  const [rest] = /^[^\r\n]*/.exec(new TextDecoder().decode(text.subarray(stop, stop + 200))) ?? [""];
  // A row of a map has no words or numbers in it, but the questions after one do.
  const isQuestion = stop - start <= 1 && /^[\w{["].*[\w,"]/.test(rest) && rest.length !== map.columns;
  if (isQuestion || start >= text.length) {
    return `the map ends after ${grouped(row)} of the ${counted(map.rows, "row")} that its header gives`;
  }
  if (rest.trim() === "")
    return `this row of the map has ${counted(stop - start, "square")}, but its header says ${grouped(map.columns)}`;
  const symbols = (wanted: Role): string =>
    [...roles].flatMap(([symbol, role]) => (role === wanted && !/[a-z]/.test(symbol) ? symbol : [])).join(" ");
  const known = `${symbols("free")} are free, and ${symbols("blocked")} are obstacles`;
  return `unknown map symbol ${quote(Array.from(rest)[0])} in column ${stop - start + 1}: ${known}`;
}

function tooWide(columns: number): string {
  return `this row of the map is wider than the ${counted(columns, "square")} that its header gives`;
}

/** A line of nothing but symbols would be taken for a title above the questions. */
function refuseMoreMap(text: Uint8Array, kinds: Uint8Array, line: number, { rows, columns }: Bitmap): void {
  let start = 0;
  while (text[start] <= SPACE) start++;
  let end = start;
  while (kinds[text[end]]) end++;
  if (end === start || text[end] > SPACE || (text[end] === SPACE && text[end + 1] > SPACE)) return;
  const breaks = lineBreaks(text, 0, start);
  const cause =
    breaks === 0 ? tooWide(columns) : `the map has more than the ${counted(rows, "row")} that its header gives`;
  throw new InvalidBatchError(line + breaks, cause);
}

/** `version 1`, then a line each of bucket, map, width, height, start x and y, goal x and y, and a length. */
export const scen: Format = { defaultOutput: "text", takesBoard: true, open: (context) => new ScenReader(context) };

const LONGEST_SCEN_LINE = 4096;
const SCEN_FIELDS = [
  Field.Skip,
  Field.MapName,
  Field.Columns,
  Field.Rows,
  Field.FromColumn,
  Field.FromRow,
  Field.ToColumn,
  Field.ToRow,
  Field.Skip,
];
const VERSION = /^\s*version\s+[\d.]+[\s,;]*$/i;

/** The map that a .scen names, if `text` is the start of one. */
export function mapNamedBy(text: string): string | undefined {
  const [version, first = ""] = text.trimStart().split(/[\r\n]+/, 2);
  return VERSION.test(version) ? parseScenLine(first)?.name : undefined;
}

/** A map's name may have spaces in it, so the numbers are counted from the end. */
function parseScenLine(text: string): { name: string; numbers: number[] } | undefined {
  if (text.length > LONGEST_SCEN_LINE) return undefined;
  const line = plain(text);
  // Only where nothing else separates the cells is a comma no decimal point.
  const cells = [...line.matchAll(/[\t;]/.test(line) ? /[^\s;]+/g : /[^\s,]+/g)];
  const numbers = cells.slice(-7, -1).map(([cell]) => cell);
  const [first, last] = [cells[1], cells.at(-8)];
  if (cells.length < SCEN_FIELDS.length || !last || !numbers.every((cell) => /^-?\d+$/.test(cell))) return undefined;
  return { name: line.slice(first.index, last.index + last[0].length), numbers: numbers.map(Number) };
}

class ScenReader extends LineReader {
  /** That of the first question. */
  private mapName: string | undefined;
  private readRows: TextReader | undefined;

  protected override fastReader(): TextReader | undefined {
    return this.readRows;
  }

  protected take(text: string, start: Position): void {
    if (isBlank(text) || VERSION.test(plain(text))) return;
    try {
      this.emit(entryOf(this.scenarioOf(text, start.line), this.context, start));
    } catch (error) {
      this.fail(failure(error, start), text);
    }
  }

  private scenarioOf(text: string, line: number): unknown {
    const parsed = parseScenLine(text);
    if (!parsed) {
      throw new ScenarioError(
        `expected a bucket, a map, its width and height, two squares and a length, found ${quote(text)}`,
      );
    }
    const [columns, rows, fromColumn, fromRow, toColumn, toRow] = parsed.numbers;
    if (this.mapName === undefined) this.begin(parsed.name, { rows, columns, blocked: [] }, line);
    if (parsed.name !== this.mapName) {
      throw new ScenarioError(
        `this question is about ${quote(parsed.name)}, but the first is about ${quote(this.mapName)}`,
      );
    }
    return { board: [rows, columns], from: [fromRow, fromColumn], to: [toRow, toColumn] };
  }

  private begin(name: string, named: Board, line: number): void {
    const { board } = this.context;
    if (!board) {
      const advice = "put the map at the top of the batch, or give it as the board file";
      throw new InvalidBatchError(
        line,
        `the questions are about the map ${quote(name)}, which is not at hand: ${advice}`,
      );
    }
    if (named.rows !== board.rows || named.columns !== board.columns) {
      const sizes = `${describeSize(named)} (rows × columns), but the board is ${describeSize(board)}`;
      throw new InvalidBatchError(line, `the questions are about a map of another size: ${quote(name)} is ${sizes}`);
    }
    this.mapName = name;
    this.readRows = this.fastPath.csvReader(SCEN_FIELDS, TAB, { mapName: name });
  }
}
