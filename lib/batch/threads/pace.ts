// Judges from a run's pace so far how many threads the rest of it is worth.
import type { Cut } from "../types.ts";

/** The work that each thread must have before it, to pay for its start. */
export const THREAD_MILLISECONDS = 100;
/** The fastest that any batch is answered, and what shards add to that. */
export const FASTEST_BYTES_A_MILLISECOND = 750_000;
const SHARING_MILLISECONDS_A_BYTE = 0.2e-6;
/** Such a file is worth two threads at any pace, so it has them before a byte is read. */
export const LARGE_FILE_BYTES = 2 * THREAD_MILLISECONDS * FASTEST_BYTES_A_MILLISECOND;
/** A pace is believed once it has lasted this share of a thread's work. */
export const PROBE_SHARE = 1 / 16;
/** For this share of that at the start, the code is not yet optimised and may be so many times slower. */
const WARM_UP = { share: 1 / 4, slowness: 4 };
/**
 * Threads share the kernel's machine code, but each compiles its own JavaScript. Where so many rows take the careful
 * path, that makes a thread's start so many times dearer.
 */
const CAREFUL = { rowsAMillisecond: 10, times: 7 };
/**
 * Questions about one board are not cut into shards, which would each repeat the work on the board: the planner divides
 * that. But if they then take this long each, and this many times as long in all, they are single searches, and are cut.
 */
const SINGLE_SEARCHES = { milliseconds: 0.02, timesTheBoard: 10 };

/** A moment of the run. */
export interface Mark {
  /** Absent where the text cannot be cut. */
  at: Cut | undefined;
  scenarios: number;
  carefulRows: number;
  /** Of the source. */
  bytes: number;
  /** The processor time that has been used. Time spent waiting, for input or for a core, is no reason for threads. */
  busy: number;
}

/** What is known of the rest of the batch. */
export interface Rest {
  /** Of the whole source. */
  bytes: number | undefined;
  /** Of a stream: how far its text has been read, and whether that is all. */
  tape?: { end: number; isSpent: boolean };
}

type Timed = Mark & { time: number; offset: number };

export class Pace {
  /** The pace is taken from `first` to `last`. */
  private first: Timed | undefined;
  private last: Timed | undefined;
  private beforeLast: Timed | undefined;
  private isWarm = false;
  private isCareful = false;
  /** While the rows are about one board: how long this thread has spent on them without answering any. */
  private boardMilliseconds: number | undefined;

  constructor(
    private readonly leastMilliseconds: number,
    private readonly rest: Rest,
  ) {}

  get isOnOneBoard(): boolean {
    return this.boardMilliseconds !== undefined;
  }

  /** Not a number while it is unknown. A large file is taken to be easy until the code is warm. */
  get bytesAMillisecond(): number {
    const { first, last } = this;
    if (!this.isWarm && (this.rest.bytes ?? 0) >= LARGE_FILE_BYTES) return FASTEST_BYTES_A_MILLISECOND;
    return first && last ? (last.offset - first.offset) / (last.time - first.time) : NaN;
  }

  /** This one included. */
  get threads(): number {
    return threadsFor(this.millisecondsLeft(), this.threadMilliseconds);
  }

  /** Whether shards would each repeat work that the rest of the rows can share. */
  get isOneTask(): boolean {
    const { first, last, boardMilliseconds } = this;
    if (boardMilliseconds === undefined) return false;
    if (!first || !last) return true;
    return (
      last.time - first.time <= SINGLE_SEARCHES.milliseconds * (last.scenarios - first.scenarios) ||
      this.millisecondsLeft() <= SINGLE_SEARCHES.timesTheBoard * boardMilliseconds
    );
  }

  private get threadMilliseconds(): number {
    return this.leastMilliseconds * (this.isCareful ? CAREFUL.times : 1);
  }

  add(mark: Mark): void {
    const last = { ...mark, time: performance.now(), offset: mark.at?.offset ?? 0 };
    [this.beforeLast, this.last] = [this.last, last];
    this.first = mark.at && (this.first ?? last);
    if (!this.first) return;
    const elapsed = last.time - this.first.time;
    if (!this.isCareful && last.carefulRows - this.first.carefulRows > CAREFUL.rowsAMillisecond * (elapsed + 1)) {
      [this.isCareful, this.isWarm] = [true, false];
    }
    if (this.isWarm || elapsed < this.threadMilliseconds * WARM_UP.share) return;
    this.isWarm = true;
    // One long scenario has a pace that is worth keeping.
    if (elapsed < this.threadMilliseconds) this.first = last;
  }

  /** After `add`. It starts the pace afresh after work on a board, which is no guide to the rows that are left. */
  watchBoard(sharesBoard: boolean): void {
    const { beforeLast } = this;
    const last = this.last as Timed;
    if (!sharesBoard) this.boardMilliseconds = undefined;
    else if (!this.isOnOneBoard || !this.first || last.scenarios === beforeLast?.scenarios) {
      this.boardMilliseconds = (this.boardMilliseconds ?? 0) + last.time - (beforeLast ?? last).time;
      this.first = undefined;
    }
  }

  /** At the pace so far, less what sharing it out would cost. */
  private millisecondsLeft(): number {
    const { first, last } = this;
    const { bytes, tape } = this.rest;
    if (!first || !last) return 0;
    const elapsed = Math.min(last.time - first.time, last.busy - first.busy);
    if (elapsed < this.threadMilliseconds * PROBE_SHARE) return 0;
    const read = last.offset - first.offset;
    const gained = elapsed / (this.isWarm ? 1 : WARM_UP.slowness) - SHARING_MILLISECONDS_A_BYTE * read;
    const atPace = (left: number, done: number): number => (done > 0 ? (Math.max(gained, 0) * left) / done : 0);
    const ofTextInHand = atPace(tape ? tape.end - last.offset : 0, read);
    // What has gone on for a while from a pipe is likely to go on for as long again.
    if (bytes === undefined) return Math.max(ofTextInHand, tape?.isSpent ? 0 : 2 * gained);
    return Math.max(ofTextInHand, atPace(bytes - last.bytes, last.bytes - first.bytes));
  }
}

export function threadsFor(milliseconds: number, threadMilliseconds: number): number {
  return threadMilliseconds > 0 ? Math.floor(milliseconds / threadMilliseconds) : Infinity;
}
