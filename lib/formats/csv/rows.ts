import { DELETE, QUOTE, SPACE } from "../../io/ascii.ts";
import { mebibytes, READ_LIMITS } from "../../io/limits.ts";
import type { Position } from "../../model/block.ts";
import { InvalidBatchError } from "../../model/errors.ts";
import { grouped } from "../../model/wording.ts";

/** A row's cells, trimmed where they are not quoted. One with an `error` has the cells before that. */
export interface Row extends Position {
  text: string;
  cells: string[];
  error?: string;
}

/**
 * Turns lines into rows (RFC 4180). A quoted cell may span lines; if it is never closed properly only its first
 * line fails, and the lines after it are read afresh. A stray quote thus costs one row and not the rest of the file.
 */
export class Rows {
  private readonly delimiter: string;
  private readonly onRow: (row: Row) => void;
  /** A row that has come to a line break inside quotes. */
  private open: { row: Row; cell: string; laterLines: { text: string; offset: number }[]; length: number } | undefined;

  constructor(delimiter: string, onRow: (row: Row) => void) {
    this.delimiter = delimiter;
    this.onRow = onRow;
  }

  /** The start of the row, if the next line is inside its quotes. */
  get openRow(): Position | undefined {
    return this.open?.row;
  }

  dropOpenRow(): void {
    this.open = undefined;
  }

  take(text: string, line: number, offset = 0): void {
    const { open } = this;
    const row = open?.row ?? { line, offset, text, cells: [], error: undefined };
    const cell = this.split(text, row, open?.cell);
    if (open) {
      open.laterLines.push({ text, offset });
      open.length += text.length;
      if (open.length > READ_LIMITS.recordBytes) {
        const limit = mebibytes(READ_LIMITS.recordBytes);
        throw new InvalidBatchError(row.line, `a quote is not closed within the limit of ${limit} for a row`);
      }
    }
    if (open && (row.error || (cell !== undefined && open.laterLines.length + 1 >= READ_LIMITS.csvRowLines))) {
      this.giveUp();
    } else if (cell === undefined) {
      this.open = undefined;
      if (open) row.text = [row.text, ...open.laterLines.map((later) => later.text)].join("\n");
      this.onRow(row);
    } else if (open) open.cell = `${cell}\n`;
    else this.open = { row, cell: `${cell}\n`, laterLines: [], length: text.length };
  }

  end(): void {
    while (this.open) this.giveUp();
  }

  private giveUp(): void {
    if (!this.open) return;
    const { row, laterLines } = this.open;
    this.open = undefined;
    this.onRow({ ...row, cells: [], error: "a quote is opened and not closed" });
    for (const [index, { text, offset }] of laterLines.entries()) this.take(text, row.line + index + 1, offset);
  }

  /** Adds a line's cells to the row. Gives the text so far of a quoted cell that goes on past the line. */
  private split(text: string, row: Row, openCell: string | undefined): string | undefined {
    let quoted = openCell;
    for (let at = 0; at <= text.length; ) {
      if (quoted === undefined && at < text.length && text.charCodeAt(at) === QUOTE) {
        quoted = "";
        at++;
      }
      if (quoted !== undefined) {
        const close = closingQuote(text, at);
        const inside = text.slice(at, close);
        quoted += inside.includes('"') ? inside.replaceAll('""', '"') : inside;
        if (close === text.length) return quoted;
        at = close + 1;
      }
      const found = text[at] === this.delimiter ? at : text.indexOf(this.delimiter, at);
      const end = found < 0 ? text.length : found;
      const cell = trimmed(text, at, end);
      if (quoted === undefined && cell !== "" && cell.charCodeAt(0) === QUOTE) {
        quoted = "";
        at = text.indexOf('"', at) + 1;
        continue;
      }
      if (quoted !== undefined && cell !== "") row.error = 'text follows a closing quote: inside quotes, write " as ""';
      else if (row.cells.push(quoted ?? cell) > READ_LIMITS.csvCells) {
        row.error = `the row passes the limit of ${grouped(READ_LIMITS.csvCells)} cells`;
      }
      if (row.error) break;
      quoted = undefined;
      at = end + 1;
    }
    return undefined;
  }
}

/** `trim` is slow, so it is called only where there may be something to trim. */
function trimmed(text: string, start: number, end: number): string {
  if (start === end) return "";
  const isVisible = (code: number): boolean => code > SPACE && code < DELETE;
  const cell = text.slice(start, end);
  return isVisible(text.charCodeAt(start)) && isVisible(text.charCodeAt(end - 1)) ? cell : cell.trim();
}

function closingQuote(text: string, start: number): number {
  let at = text.indexOf('"', start);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at < 0 ? text.length : at;
}

/** The cells of a sound row as they were written, with their quotes and spaces. */
export function writtenCells(text: string, delimiter: string): string[] {
  const cells: string[] = [];
  for (let start = 0; start <= text.length; ) {
    let at = start;
    while (at < text.length && text[at] !== delimiter && text[at].trim() === "") at++;
    const found = text.indexOf(delimiter, text[at] === '"' ? closingQuote(text, at + 1) : at);
    const end = found < 0 ? text.length : found;
    cells.push(text.slice(start, end));
    start = end + 1;
  }
  return cells;
}
