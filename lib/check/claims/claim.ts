import { ZERO } from "../../io/ascii.ts";
import { withRoom } from "../../io/bytes.ts";

/** What an answer file says about one question. Squares are in the input's own coordinates: `3,4` or `e2`. */
export interface Claim {
  line: number;
  /** `null` for unreachable. A string is what stood in the place of a number. */
  moves: number | null | string;
  /** Set when the file gives an error for the whole scenario. */
  failed?: boolean;
  id?: string;
  piece?: string;
  from?: string;
  to?: string;
  path?: string[];
  paths?: string;
  routes?: string[][];
  closest?: { square: string; moves: Claim["moves"]; path?: string[] };
  matrix?: Claim["moves"][][];
  /** Set when it is about one pair of a matrix. */
  isPair?: boolean;
}

/** Adds the claims in an answer file's UTF-8, cut anywhere, to a block. It throws `InvalidBatchError` when it cannot read on. */
export interface ClaimReader {
  read(bytes: Uint8Array): void;
  end(): void;
}

/** What judges' answer files have for unreachable. */
const JUDGES_WORDS = new Set(["impossible", "unreachable", "no", "none", "null", "inf", "infinity", "-"]);

/** In a block's `moves`. */
export const UNREACHABLE = -1;
export const IN_DETAILS = -2;

const FIRST_CLAIMS = 16_384;
const MOST_NAMES = 64;
const LONGEST_NAME = 64;
const LONGEST_NUMBER = 9;
const [MINUS, ONE] = [45, 49];
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function movesOf(given: string): Claim["moves"] {
  const word =
    /^-?\d(\.\d{1,9})?e\+?0?\d$/i.test(given) && Number.isInteger(Number(given)) ? `${Number(given)}` : given;
  const digits = /^(-1|\d{1,15})(?:[.,]0{1,2})?$/.exec(word)?.[1];
  return digits === undefined ? word : digits === "-1" ? null : Number(digits);
}

export function failedClaim(line: number): Claim {
  return { line, moves: "an error", failed: true };
}

/** Claims as columns. One that has more than moves, a piece and an id is an object beside them. */
export class ClaimBlock {
  count = 0;
  /** Of all the paths. */
  squares = 0;
  moves = new Int32Array(FIRST_CLAIMS);
  /** Indices into `names`; 0 is none. A word is what stood for unreachable. */
  pieces = new Uint8Array(FIRST_CLAIMS);
  private words = new Uint8Array(FIRST_CLAIMS);
  private lines = new Float64Array(FIRST_CLAIMS);
  /** A claim's id runs from the end of the one before it to its own. */
  private idEnds = new Int32Array(FIRST_CLAIMS);
  private ids: Uint8Array = new Uint8Array(0);
  private readonly details = new Map<number, Claim>();
  /** The few short texts that come again and again. They outlast `clear`. */
  readonly names = [{ bytes: new Uint8Array(0), text: "", meansUnreachable: false }];
  /** The `unreachable` option. */
  readonly ownWord: string | undefined;

  /** A contestant has only that word, or -1. */
  readonly isStrict: boolean;

  constructor(ownWord: string | undefined, isStrict: boolean) {
    this.ownWord = ownWord;
    this.isStrict = isStrict;
  }

  clear(): void {
    this.count = this.squares = 0;
    this.details.clear();
  }

  meansUnreachable(moves: Claim["moves"]): boolean {
    // CSV puts an apostrophe before a word that a spreadsheet would run.
    if (this.ownWord !== undefined && [this.ownWord, `'${this.ownWord}`].includes(`${moves}`)) return true;
    if (this.isStrict) return false;
    const word = `${moves}`.toLowerCase();
    return JUDGES_WORDS.has(word) || word === this.ownWord?.toLowerCase();
  }

  add(moves: number, line: number): void {
    const at = this.count++;
    if (at === this.moves.length) this.grow();
    this.moves[at] = moves;
    this.lines[at] = line;
    this.pieces[at] = this.words[at] = 0;
    this.idEnds[at] = this.idStart(at);
  }

  addClaim(claim: Claim): void {
    this.details.set(this.count, claim);
    this.squares += claim.path?.length ?? 0;
    this.add(IN_DETAILS, claim.line);
  }

  /** Adds a claim if these bytes are plainly a number of moves or a word for unreachable. */
  addMoves(bytes: Uint8Array, start: number, end: number, line: number): boolean {
    let [moves, at] = [0, start];
    for (; at < end && (bytes[at] - ZERO) >>> 0 < 10; at++) moves = 10 * moves + bytes[at] - ZERO;
    if (at === end && end > start && end - start <= LONGEST_NUMBER) this.add(moves, line);
    else if (end - start === 2 && bytes[start] === MINUS && bytes[start + 1] === ONE) this.add(UNREACHABLE, line);
    else {
      const word = at > start ? 0 : this.nameOf(bytes, start, end);
      if (!this.names[word].meansUnreachable) return false;
      this.add(UNREACHABLE, line);
      this.words[this.count - 1] = word;
    }
    return true;
  }

  /** Gives the last claim a piece, by its index, and an id. */
  label(piece: number, bytes: Uint8Array, idStart: number, idEnd: number): void {
    const last = this.count - 1;
    let end = this.idEnds[last];
    this.ids = withRoom(this.ids, end, end + idEnd - idStart);
    const { ids } = this;
    for (let at = idStart; at < idEnd; at++) ids[end++] = bytes[at];
    this.idEnds[last] = end;
    this.pieces[last] = piece;
  }

  /** The index of these bytes in `names`, where they are added if need be; 0 if there is no room. */
  nameOf(bytes: Uint8Array, start: number, end: number): number {
    const { names } = this;
    for (let index = 0; index < names.length; index++) {
      const name = names[index].bytes;
      if (name.length === end - start && areSame(name, 0, bytes, start, name.length)) return index;
    }
    if (names.length === MOST_NAMES || end - start > LONGEST_NAME) return 0;
    const name = Uint8Array.from(bytes.subarray(start, end));
    const text = decoder.decode(name);
    return names.push({ bytes: name, text, meansUnreachable: this.meansUnreachable(text) }) - 1;
  }

  /** Whether a claim has no id, or just these bytes. */
  allowsId(index: number, bytes: Uint8Array, start: number, length: number): boolean {
    const own = this.idStart(index);
    const ownLength = this.idEnds[index] - own;
    return ownLength === 0 || (ownLength === length && areSame(this.ids, own, bytes, start, length));
  }

  claimAt(index: number): Claim {
    const moves = this.moves[index];
    if (moves === IN_DETAILS) return this.details.get(index) as Claim;
    const [start, end] = [this.idStart(index), this.idEnds[index]];
    return {
      line: this.lines[index],
      moves: moves === UNREACHABLE ? this.names[this.words[index]].text.toLowerCase() || null : moves,
      id: end > start ? decoder.decode(this.ids.subarray(start, end)) : undefined,
      piece: this.names[this.pieces[index]].text || undefined,
    };
  }

  private idStart(index: number): number {
    return index === 0 ? 0 : this.idEnds[index - 1];
  }

  private grow(): void {
    const twice = <Column extends Int32Array | Uint8Array | Float64Array>(column: Column): Column => {
      const larger = new (column.constructor as new (length: number) => Column)(2 * column.length);
      larger.set(column);
      return larger;
    };
    this.moves = twice(this.moves);
    this.pieces = twice(this.pieces);
    this.words = twice(this.words);
    this.lines = twice(this.lines);
    this.idEnds = twice(this.idEnds);
  }
}

export function areSame(
  one: Uint8Array,
  start: number,
  other: Uint8Array,
  otherStart: number,
  length: number,
): boolean {
  for (let at = 0; at < length; at++) if (one[start + at] !== other[otherStart + at]) return false;
  return true;
}
