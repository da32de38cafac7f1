import { findHeader, folded } from "../../formats/csv/header.ts";
import { type Row, Rows } from "../../formats/csv/rows.ts";
import { DELETE, LINE_FEED, QUOTE, RETURN, SPACE } from "../../io/ascii.ts";
import { Lines } from "../../io/lines.ts";
import { plain, wordsOf } from "../../io/typed.ts";
import { InvalidBatchError } from "../../model/errors.ts";
import { type Claim, type ClaimBlock, type ClaimReader, failedClaim, movesOf } from "./claim.ts";

const COLUMNS = ["id", "piece", "moves", "error", "path", "paths"] as const;
/** With `keep` a row repeats its question, which must then be the scenario's. */
const KEPT_COLUMNS = ["from_row", "from_col", "to_row", "to_col"] as const;
const ALL_COLUMNS = [
  ...COLUMNS,
  ...KEPT_COLUMNS,
  "closest",
  "closest_moves",
  "closest_path",
  "from",
  "to",
  "routes",
] as const;
type ColumnName = (typeof ALL_COLUMNS)[number];

export function isCsvHeader(text: string): boolean {
  return findHeader(text, COLUMNS)?.cells.map(folded).includes("moves") ?? false;
}

interface Table {
  rows: Rows;
  /** Each of our columns' place in a row, or -1. */
  places: Record<ColumnName, number>;
  /** The places that the fast path cannot take anything in. */
  empty: number[];
  delimiter: number;
  /** Where each cell of the row in hand starts and ends. */
  bounds: Int32Array;
}

/** CSV answers, after a header with `moves` in it. */
export class CsvClaims implements ClaimReader {
  private readonly claims: ClaimBlock;
  private readonly lines = new Lines(1);
  private table: Table | undefined;

  constructor(claims: ClaimBlock) {
    this.claims = claims;
  }

  read(bytes: Uint8Array): void {
    this.lines.feed(bytes);
    this.takeLines();
  }

  end(): void {
    this.lines.end();
    this.takeLines();
    this.table?.rows.end();
  }

  private takeLines(): void {
    const { lines } = this;
    while (lines.hasNext()) {
      const { table } = this;
      if (table && !table.rows.openRow && this.takePlainRow(table)) continue;
      const text = lines.next() as string;
      if (table) table.rows.take(text, lines.line);
      else if (isCsvHeader(text)) this.table = this.tableOf(text);
    }
  }

  private tableOf(text: string): Table {
    const { delimiter, cells } = findHeader(text, COLUMNS) as { delimiter: string; cells: string[] };
    const places = placesOf(cells.map(folded));
    const { id, piece, moves, ...others } = places;
    return {
      rows: new Rows(delimiter, (row) => this.takeWithCare(row, places)),
      places,
      empty: Object.values(others).filter((place) => place >= 0),
      delimiter: delimiter.charCodeAt(0),
      bounds: new Int32Array(2 * cells.length),
    };
  }

  /** The fast path: a whole row on one line, with moves and no more than a piece and an id that need no cleaning. */
  private takePlainRow({ places, empty, delimiter, bounds }: Table): boolean {
    const { lines, claims } = this;
    const { bytes } = lines;
    const { length } = bytes;
    let at = lines.start;
    for (let bound = 0; bound < bounds.length; bound += 2) {
      if (bound > 0 && bytes[at++] !== delimiter) return false;
      const isQuoted = at < length && bytes[at] === QUOTE;
      const last = isQuoted ? QUOTE : delimiter;
      if (isQuoted) at++;
      bounds[bound] = at;
      while (at < length && bytes[at] !== last && bytes[at] >= SPACE && bytes[at] !== QUOTE) at++;
      bounds[bound + 1] = at;
      if (isQuoted && bytes[at++] !== QUOTE) return false;
    }
    if (bytes[at] === RETURN && bytes[at + 1] === LINE_FEED) at++;
    if (bytes[at] !== LINE_FEED && bytes[at] !== RETURN) return false;
    for (let index = 0; index < empty.length; index++) {
      if (bounds[2 * empty[index]] !== bounds[2 * empty[index] + 1]) return false;
    }

    let piece = 0;
    if (places.piece >= 0 && bounds[2 * places.piece] < bounds[2 * places.piece + 1]) {
      const start = bounds[2 * places.piece];
      piece = claims.nameOf(bytes, start, bounds[2 * places.piece + 1]);
      if (piece === 0 || bytes[start] === SPACE || bytes[start] >= DELETE) return false;
    }
    if (!claims.addMoves(bytes, bounds[2 * places.moves], bounds[2 * places.moves + 1], lines.line + 1)) return false;
    if (places.id < 0) claims.label(piece, bytes, 0, 0);
    else claims.label(piece, bytes, bounds[2 * places.id], bounds[2 * places.id + 1]);
    lines.skip(at + 1 - lines.start, 1);
    return true;
  }

  private takeWithCare({ line, cells, error }: Row, places: Table["places"]): void {
    if (error) throw new InvalidBatchError(line, error);
    if (cells.every((cell) => cell === "")) return;
    const cell = (name: ColumnName): string | undefined => plain(cells[places[name]] ?? "").trim() || undefined;
    const id = cells[places.id] || undefined;
    const squares = (name: ColumnName): string[] | undefined => pathOf(cell(name));
    const moves = movesOf(cell("moves") ?? (this.claims.isStrict ? "" : "-1"));
    const kept = (row: ColumnName, column: ColumnName): string | undefined => {
      const square = [row, column].map((name) => Number(cell(name)?.replace(",", ".")));
      return square.every(Number.isInteger) ? square.join(",") : undefined;
    };
    const [from, to, square] = (["from", "to", "closest"] as const).map((name) => squares(name)?.join(" "));
    const closest = {
      square: square ?? "",
      moves: movesOf(cell("closest_moves") ?? ""),
      path: squares("closest_path"),
    };
    const claim: Claim = {
      line,
      moves,
      id,
      piece: cell("piece"),
      from: from ?? kept("from_row", "from_col"),
      to: to ?? kept("to_row", "to_col"),
      isPair: from !== undefined && to !== undefined,
      path: squares("path"),
      paths: cell("paths"),
      routes: cell("routes")
        ?.split("/")
        .map((route) => pathOf(route) ?? []),
      closest: closest.square || closest.moves !== "" || closest.path ? closest : undefined,
    };
    this.claims.addClaim(cell("error") ? failedClaim(line) : claim);
  }
}

function pathOf(cell: string | undefined): string[] | undefined {
  return cell?.split("|").map((square) => wordsOf(square.toLowerCase()).join(","));
}

/** With `keep` the answer's columns follow the input's, and a name that the input has taken has a number after it. */
function placesOf(names: string[]): Table["places"] {
  const bare = names.map((name) => name.replace(/\d+$/, ""));
  const last = bare.findLastIndex((name, place) => name === "moves" && bare[place + 1] === "error");
  const isKept = names.slice(0, Math.max(0, last)).some((name) => name === "from" || name === "fromrow");
  const placeOf = (name: string): number =>
    isKept && !/^(id|piece|(from|to)(row|col))$/.test(name)
      ? bare.indexOf(name, last)
      : names.indexOf(name, /^(from|to)$/.test(name) ? names.indexOf("moves") : 0);
  return Object.fromEntries(ALL_COLUMNS.map((name) => [name, placeOf(folded(name))])) as Table["places"];
}
