import { ZERO } from "../../io/ascii.ts";
import type { DistanceMap } from "../../model/question.ts";

/** How the numbers of a map are set out. All are ASCII. */
export interface Punctuation {
  betweenSquares: string;
  betweenRows: string;
  unreachable: string;
}

const CHUNK_BYTES = 256 * 1024;
/** More than one distance and its punctuation take. */
const SQUARE_BYTES = 32;

/** A map's distances as text, written digit by digit: a million strings would take longer than the search. */
export function* table(map: DistanceMap, punctuation: Punctuation): Iterable<Uint8Array> {
  const squaresAChunk = CHUNK_BYTES / SQUARE_BYTES;
  const bytes = new Uint8Array(CHUNK_BYTES);
  for (let first = 0; first < map.distances.length; first += squaresAChunk) {
    const end = Math.min(first + squaresAChunk, map.distances.length);
    yield bytes.slice(0, writeSquares(bytes, map, first, end, punctuation));
  }
}

function writeSquares(bytes: Uint8Array, map: DistanceMap, first: number, end: number, marks: Punctuation): number {
  const { columns, distances } = map;
  const betweenSquares = marks.betweenSquares.charCodeAt(0);
  let at = 0;
  for (let square = first, column = first % columns; square < end; square++) {
    if (column > 0) bytes[at++] = betweenSquares;
    else if (square > 0) at = writeText(bytes, at, marks.betweenRows);
    if (++column === columns) column = 0;
    const moves = distances[square];
    at = moves < 0 ? writeText(bytes, at, marks.unreachable) : writeDigits(bytes, at, moves);
  }
  return at;
}

function writeText(bytes: Uint8Array, at: number, text: string): number {
  for (let index = 0; index < text.length; index++) bytes[at + index] = text.charCodeAt(index);
  return at + text.length;
}

function writeDigits(bytes: Uint8Array, at: number, value: number): number {
  let end = at + 1;
  for (let power = 10; power <= value; power *= 10) end++;
  for (let place = end - 1, rest = value; place >= at; place--, rest = (rest / 10) | 0)
    bytes[place] = ZERO + (rest % 10);
  return end;
}
