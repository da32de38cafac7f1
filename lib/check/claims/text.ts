import { LINE_FEED, RETURN, ZERO } from "../../io/ascii.ts";
import { refuseBinaryLine } from "../../io/binary.ts";
import { isDigit, withRoom } from "../../io/bytes.ts";
import { mebibytes, READ_LIMITS } from "../../io/limits.ts";
import { plain, wordsOf } from "../../io/typed.ts";
import { InvalidBatchError } from "../../model/errors.ts";
import { type Claim, type ClaimBlock, type ClaimReader, failedClaim, movesOf } from "./claim.ts";

const SENTENCE = /^(?:to get from (\w+) to (\w+) takes (\S+) (\S+) moves?|no (\S+) moves get from (\w+) to (\w+))\.?$/;
const ANSWER = /^(.*?)(?: \((\d+) paths?\))?(?: \(closest (\S+) in (\d+)\))?(?:: (.*))?$/;
const [BRACKET, COLON, SEMICOLON] = [40, 58, 59];
/** A longer line is read a stretch at a time. */
const LONG_LINE = 64 * 1024;
const LONGEST_NUMBER = 9;
const ENDS_WORD = new Uint8Array(256);
for (const character of " \t,;[]\r\n") ENDS_WORD[character.charCodeAt(0)] = 1;

/** Text answers. As on a judge, it does not matter where the lines break between numbers. */
export class TextClaims implements ClaimReader {
  private readonly claims: ClaimBlock;
  private readonly ownWord: RegExp | undefined;
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  private bytes: Uint8Array = new Uint8Array(0);
  private length = 0;
  private line = 1;
  /** The last line that was too long to be read whole. */
  private longLine = 0;
  private afterReturn = false;

  constructor(claims: ClaimBlock) {
    this.claims = claims;
    const word = normalized(claims.ownWord ?? "").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    // One that is a number may also be a number of moves, so it stays as it is.
    this.ownWord = /^\d*$/.test(word) ? undefined : new RegExp(`(?<=^|[ ;])${word}(?=$|[ ;])`, "g");
  }

  read(chunk: Uint8Array): void {
    const old = this.length;
    this.append(chunk);
    const { bytes, length } = this;
    let end = length;
    while (end > old && bytes[end - 1] !== LINE_FEED && bytes[end - 1] !== RETURN) end--;
    if (end > old) this.take(end);
    else if (length > LONG_LINE) this.takeStretch(old);
  }

  end(): void {
    this.read(Uint8Array.of(LINE_FEED));
  }

  private append(chunk: Uint8Array): void {
    this.bytes = withRoom(this.bytes, this.length, this.length + chunk.length);
    this.bytes.set(chunk, this.length);
    this.length += chunk.length;
  }

  /** Cuts a long line between two answers, if the bytes from `old` on have such a place. A path goes on to a semicolon. */
  private takeStretch(old: number): void {
    const bytes = this.bytes.subarray(0, this.length);
    const hasPath = bytes.includes(COLON) || bytes.includes(BRACKET);
    const cutAt = (isPlace: (at: number) => boolean): number => {
      for (let at = bytes.length - 1; at >= old; at--) if (isPlace(at)) return at + 1;
      return 0;
    };
    const end = hasPath
      ? cutAt((at) => bytes[at] === SEMICOLON)
      : cutAt((at) => ENDS_WORD[bytes[at]] === 1 && isDigit(bytes[at - 1])) ||
        cutAt((at) => ENDS_WORD[bytes[at]] === 1);
    if (end > 0) {
      this.longLine = this.line;
      this.take(end);
    } else if (bytes.length > READ_LIMITS.recordBytes) {
      throw new InvalidBatchError(
        this.line,
        `an answer is longer than the limit of ${mebibytes(READ_LIMITS.recordBytes)}`,
      );
    }
  }

  /** The fast path: lines of bare numbers and words for unreachable. The byte before `end` ends a word. */
  private take(end: number): void {
    const { bytes, claims } = this;
    let { line } = this;
    let at = this.afterReturn && bytes[0] === LINE_FEED ? 1 : 0;
    let lineStart = at;
    let claimsBefore = claims.count;
    while (at < end) {
      let byte = bytes[at];
      if (ENDS_WORD[byte]) {
        at++;
        if (byte !== LINE_FEED && byte !== RETURN) continue;
        if (byte === RETURN && at < end && bytes[at] === LINE_FEED) at++;
        line++;
        lineStart = at;
        claimsBefore = claims.count;
        continue;
      }
      const start = at;
      let moves = 0;
      for (; isDigit(byte); byte = bytes[++at]) moves = (10 * moves + byte - ZERO) | 0;
      if (ENDS_WORD[byte] && at - start <= LONGEST_NUMBER) {
        claims.add(moves, line);
        continue;
      }
      while (!ENDS_WORD[bytes[at]]) at++;
      if (claims.addMoves(bytes, start, at, line)) continue;
      while (at < end && bytes[at] !== LINE_FEED && bytes[at] !== RETURN) at++;
      claims.count = claimsBefore;
      this.takeWithCare(this.decoder.decode(bytes.subarray(lineStart, at)), line);
    }
    this.line = line;
    this.afterReturn = bytes[end - 1] === RETURN;
    bytes.copyWithin(0, end, this.length);
    this.length -= end;
  }

  private takeWithCare(given: string, line: number): void {
    refuseBinaryLine(given, line);
    let end = given.length;
    while (given[end - 1] === "\x1a") end--;
    let text = normalized(given.slice(0, end));
    if (this.ownWord) text = text.replace(this.ownWord, "-1");
    if (text.startsWith("error")) this.claims.addClaim(failedClaim(line));
    else for (const answer of text.split(";")) this.takeAnswers(answer.trim(), line);
  }

  private takeAnswers(text: string, line: number): void {
    const { claims } = this;
    const [, head, paths, square, moves, squares] = ANSWER.exec(text) as string[];
    const routes = squares?.split(" / ").map((route) => route.split(" "));
    const path = routes?.[0];
    const extras = square
      ? { paths, closest: { square, moves: movesOf(moves), path: squares?.split(" ") } }
      : { paths, path, routes: routes?.length > 1 ? routes : undefined };
    const sentence = claimOfSentence(head, line);
    const words = wordsOf(head);
    const isMoves = (word: string): boolean => /^-?[\d.]+$/.test(word) || claims.meansUnreachable(word);
    if (sentence) claims.addClaim({ ...sentence, ...extras });
    else if (words.length > 0 && (line === this.longLine || words.every(isMoves))) {
      for (const word of words) claims.addClaim({ line, moves: movesOf(word), ...extras });
    } else if (wordsOf(text).length > 0) claims.addClaim({ line, moves: text });
  }
}

/** UVa's way of answering, in lower case. */
export function claimOfSentence(text: string, line: number): Claim | undefined {
  const match = SENTENCE.exec(text);
  if (!match) return undefined;
  const [, from = match[6], to = match[7], moves = "-1", piece = match[5]] = match;
  return { line, moves: movesOf(moves), piece, from, to };
}

function normalized(text: string): string {
  return plain(text).trim().toLowerCase().replace(/\s+/g, " ");
}
