import { LINE_FEED, RETURN, SPACE, TAB, ZERO } from "../../io/ascii.ts";
import { InvalidBatchError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { quote } from "../../model/wording.ts";
import { type Claim, type ClaimBlock, type ClaimReader, UNREACHABLE } from "./claim.ts";
import { claimOfSentence } from "./text.ts";

/** A word is cut off here. None so long is right, and the first wrong one ends the judging. */
const LONGEST_WORD = 256;
const LONGEST_NUMBER = 9;
const WHOLE_NUMBER = /^(0|-?[1-9]\d*)$/;
const SQUARE_NAME = /^[a-z]\d{1,9}$/;

/** How a contestant must answer. */
export interface Wording {
  withPath: boolean;
  inSentences: boolean;
}

/** Is given the words one by one, and `undefined` at the end of the output. */
type Parser<Result = void> = Generator<void, Result, string | undefined>;

/** Text answers as a judge reads them: words between white space, with nothing forgiven. */
export class ContestantClaims implements ClaimReader {
  private readonly claims: ClaimBlock;
  private readonly wording: Wording;
  private readonly unreachable: string[];
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  private readonly word = new Uint8Array(LONGEST_WORD);
  private length = 0;
  private line = 1;
  /** Set while an answer of several words is being read. */
  private parser: Parser | undefined;

  constructor(claims: ClaimBlock, wording: Wording) {
    this.claims = claims;
    this.wording = wording;
    this.unreachable = (claims.ownWord ?? "-1").split(/\s+/);
  }

  read(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === SPACE || byte === LINE_FEED || byte === RETURN || byte === TAB) {
        if (this.length > 0) this.takeWord();
        if (byte === LINE_FEED) this.line++;
      } else {
        this.word[this.length++] = byte;
        if (this.length === LONGEST_WORD) this.takeWord();
      }
    }
  }

  end(): void {
    if (this.length > 0) this.takeWord();
    this.parser?.next(undefined);
  }

  private takeWord(): void {
    const { word, length, wording } = this;
    this.length = 0;
    let moves = 0;
    let at = 0;
    for (; at < length && (word[at] - ZERO) >>> 0 < 10; at++) moves = (10 * moves + word[at] - ZERO) | 0;
    const isNumber = at === length && length <= LONGEST_NUMBER && (word[0] !== ZERO || length === 1);
    if (isNumber && !wording.withPath && !wording.inSentences && !this.parser) {
      this.claims.add(moves, this.line);
      return;
    }
    const text = isNumber ? `${moves}` : this.decoder.decode(word.subarray(0, length));
    this.parser ??= this.answer(text);
    if (this.parser.next(text).done) this.parser = undefined;
  }

  private *answer(first: string): Parser {
    const { claims, line, unreachable, wording } = this;
    if (first === unreachable[0]) {
      for (const wanted of unreachable.slice(1)) {
        const word = yield;
        if (word !== wanted) this.refuse(quote(wanted), word);
      }
      claims.add(UNREACHABLE, line);
    } else if (wording.inSentences && !wording.withPath) claims.addClaim(yield* this.sentence(first));
    else if (!WHOLE_NUMBER.test(first) || first === "-1")
      this.refuse(`a number of moves or ${unreachable.join(" ")}`, first);
    else {
      const moves = first.length <= 15 ? Number(first) : first;
      const hasPath = wording.withPath && typeof moves === "number" && moves >= 0 && moves <= LIMITS.pathMoves;
      claims.addClaim({ line, moves, path: hasPath ? yield* this.path(moves) : undefined });
    }
  }

  private *sentence(first: string): Parser<Claim> {
    const { line } = this;
    let text = first;
    for (let left = first === "To" ? 9 : first === "No" ? 7 : 0; left > 0; left--) {
      const word = yield;
      if (word === undefined) break;
      text += ` ${word}`;
    }
    const claim = /^(To|No) [^A-Z]*\.$/.test(text) ? claimOfSentence(text.toLowerCase(), line) : undefined;
    return claim ?? this.refuse('"To get from … to … takes … moves."', text);
  }

  /** It is cut short if the output ends. */
  private *path(moves: number): Parser<string[] | undefined> {
    const squares: string[] = [];
    for (let row: string | undefined; squares.length <= moves; ) {
      const word = yield;
      if (word === undefined) break;
      if (row === undefined && SQUARE_NAME.test(word)) squares.push(word);
      else if (!WHOLE_NUMBER.test(word)) this.refuse("a row or a column", word);
      else if (word.length > 15) return [...squares, word];
      else if (row === undefined) row = word;
      else {
        squares.push(`${row},${word}`);
        row = undefined;
      }
    }
    return squares.length > 0 ? squares : undefined;
  }

  private refuse(wanted: string, found: string | undefined): never {
    throw new InvalidBatchError(
      this.line,
      `expected ${wanted}, but found ${found === undefined ? "the end" : quote(found)}`,
    );
  }
}
