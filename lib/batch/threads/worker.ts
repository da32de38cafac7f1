// What every thread does, the first included: it cuts itself a shard, answers it, and writes the answers in their turn.
// So a shard's bytes stay with one core, and no thread hands out the others' work.
import type { Records } from "../../formats/format.ts";
import { withRoom } from "../../io/bytes.ts";
import { gainsFromMore } from "../../solver/solver.ts";
import { Cutter } from "../cutter.ts";
import type { Run } from "../run.ts";
import type { Cut, Interruption, Shard, Summary } from "../types.ts";
import type { ShardQueue } from "./queue.ts";

/** A shard lasts this long for each thread, since a turn to write may wait for a pause of each. */
export const SHARD_MILLISECONDS = 4;
/** Of a shard's text, and of its answers. */
const SHARD_BYTES = 2 << 20;
/** A scenario that is longer is left to one thread. */
export const LONGEST_SHARD_BYTES = 8 << 20;
/** A shard that takes so many times as long as it should, or writes so much, gives its rest back to be cut anew. */
const OVERRUN = { times: 12, bytes: 2 * SHARD_BYTES };
/** What a thread holds at most while it waits for its turn. */
const MOST_WAITING = { shards: 32, bytes: 3 * SHARD_BYTES };
const FEWEST_ABOUT_A_BOARD = 4;

/** Copies a text from an offset, as far as it has come. `isLast` says that there will be no more after that. */
export type ReadAt = (target: Uint8Array, offset: number) => { length: number; isLast: boolean; hasFailed?: boolean };

/** Of a shard whose answers have been written. */
export interface Outcome {
  /** How many were written before it. */
  place: number;
  result: Summary | Interruption;
  /** Whether it ends in questions about one board, which may be cheaper all together. */
  sharesBoard: boolean;
}

export interface Ports {
  readAt: ReadAt;
  write(answers: Uint8Array): void;
  tell(outcome: Outcome): void;
}

/** A shard that has been answered, or without a `result`, a place after which no cut was found. */
interface Waiting extends Partial<Omit<Outcome, "place">> {
  /** Its end is a guess, unless it has given its rest back. */
  shard: Shard;
  answers: Uint8Array[];
  /** What they have been copied to, if their turn did not come at once. */
  room?: Uint8Array;
}

export class ShardWorker {
  /** What its next shard aims at. */
  shardBytes = 1;
  private readonly cutter: Cutter;
  private readonly rooms: Uint8Array[] = [];
  /** In the batch's order. */
  private waiting: Waiting[] = [];

  constructor(
    private readonly run: Run,
    private readonly ports: Ports,
  ) {
    this.cutter = new Cutter(run.batch.reader.records as Records);
  }

  /** Works until the queue is over: with the batch, at a wrong guess, or where there is no cut. */
  async work(queue: ShardQueue, shardBytes: number, betweenShards: () => Promise<void>): Promise<void> {
    this.aim(shardBytes);
    this.waiting = [];
    queue.join();
    for (;;) {
      const seen = queue.changes;
      this.writeInTurn(queue);
      await betweenShards();
      if (queue.isOver) return;
      const { shardBytes: tried } = this;
      const taken = queue.take((stretch) => (this.isFullBefore(stretch.from) ? undefined : this.cut(stretch)));
      if (taken?.text) this.hold(queue, await this.answer(queue, taken.shard, taken.text));
      else if (taken) this.hold(queue, { shard: taken.shard, answers: [] });
      // If `cut` has raised its aim, this thread may be the one to read so much of a stream, between shards.
      else if (this.shardBytes === tried) await queue.changed(seen);
    }
  }

  /** A stretch before all that it holds is never refused, since those may be waiting for it. */
  private isFullBefore({ offset }: Cut): boolean {
    const { waiting } = this;
    const bytes = bytesOf(waiting.flatMap(({ answers }) => answers));
    return (
      (waiting.length >= MOST_WAITING.shards || bytes >= MOST_WAITING.bytes) && waiting[0].shard.from.offset < offset
    );
  }

  /** Without a `text` where there is no cut to be found. None at all while the text has yet to come. */
  private cut(stretch: Shard): { shard: Shard; text?: Uint8Array } | undefined {
    const { from, to } = stretch;
    const left = (to?.offset ?? Infinity) - from.offset;
    for (; this.shardBytes <= LONGEST_SHARD_BYTES; this.shardBytes *= 2) {
      const room = this.cutter.room(Math.min(this.shardBytes, left), from);
      const { length, isLast, hasFailed } = this.ports.readAt(room, from.offset);
      if (length === left || isLast) return { shard: stretch, text: room.subarray(0, length) };
      const cut = this.cutter.lastCut(length, from);
      if (cut) return { shard: { from, to: cut }, text: room.subarray(0, cut.offset - from.offset) };
      if (hasFailed) break;
      if (length < room.length) return undefined;
    }
    this.aim(SHARD_BYTES);
    return { shard: stretch };
  }

  private async answer(queue: ShardQueue, shard: Shard, text: Uint8Array): Promise<Waiting> {
    const { run } = this;
    const startedAt = performance.now();
    const milliseconds = SHARD_MILLISECONDS * queue.workers;
    const done: Waiting = { shard, answers: [] };
    run.batch.jump(shard.from, [text], shard.to ? "guess" : "end");
    const result = await run.answer({
      shard,
      flushBytes: OVERRUN.bytes,
      write: (bytes) => void done.answers.push(bytes.length < OVERRUN.bytes ? bytes : bytes.slice()),
      shouldStop: (at) => {
        this.writeInTurn(queue);
        const isOverrun = done.answers.length > 0 || performance.now() - startedAt > OVERRUN.times * milliseconds;
        // With no rest, the reader must still come to the shard's end, where the guess is checked.
        if (!isOverrun || !at || at.offset >= (shard.to?.offset ?? Infinity) || queue.isOver) return queue.isOver;
        if (queue.add({ from: at, to: shard.to })) done.shard = { from: shard.from, to: at };
        return true;
      },
    });
    if (result.status === "stopped" && result.at) {
      const read = result.at.offset - shard.from.offset;
      this.aim(read * Math.min(milliseconds / (performance.now() - startedAt), SHARD_BYTES / bytesOf(done.answers)));
    }
    const { block } = run.batch;
    return { ...done, result, sharesBoard: block.count >= FEWEST_ABOUT_A_BOARD && gainsFromMore(block, run.options) };
  }

  private aim(shardBytes: number): void {
    this.shardBytes = Math.min(Math.ceil(shardBytes) || 1, SHARD_BYTES);
  }

  /** The last of its answers are still in the kernel. Mostly it is their turn, and they need no copy. */
  private hold(queue: ShardQueue, done: Waiting): void {
    const { waiting } = this;
    waiting.push(done);
    waiting.sort((one, other) => one.shard.from.offset - other.shard.from.offset);
    this.writeInTurn(queue);
    const last = waiting.includes(done) && done.answers.pop();
    if (!last) return;
    done.room = withRoom(this.rooms.pop() ?? new Uint8Array(0), 0, last.length);
    done.room.set(last);
    done.answers.push(done.room.subarray(0, last.length));
  }

  private writeInTurn(queue: ShardQueue): void {
    const { waiting, ports } = this;
    while (waiting[0]?.shard.from.offset <= queue.reached.offset && queue.lockOutput()) {
      const { shard, result, sharesBoard = false, answers, room } = waiting.shift() as Waiting;
      const at = result?.status === "stopped" ? result.at : undefined;
      if (!isSameCut(shard.from, queue.reached)) queue.end();
      if (result && !queue.isOver) {
        for (const bytes of answers) ports.write(bytes);
        ports.tell({ place: queue.written, result, sharesBoard });
        queue.advance(at);
      }
      // The reader has the last word on where a shard ends. If the guess was wrong, so are the shards after it.
      if (!at || !shard.to || !isSameCut(at, shard.to)) queue.end();
      queue.unlockOutput();
      if (room) this.rooms.push(room);
    }
  }
}

function bytesOf(chunks: Uint8Array[]): number {
  return chunks.reduce((sum, { length }) => sum + length, 0);
}

function isSameCut(one: Cut, other: Cut): boolean {
  return one.offset === other.offset && one.line === other.line && one.scenarios === other.scenarios;
}
