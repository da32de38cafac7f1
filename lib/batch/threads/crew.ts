import type { Job, Part, Team } from "../../solver/team.ts";
import type { Run } from "../run.ts";
import type { Cut } from "../types.ts";
import { type News, type Order, type QueueOrder, turnOfEventLoop } from "./helper.ts";
import { ShardQueue } from "./queue.ts";
import type { Text } from "./text.ts";
import { type Outcome, SHARD_MILLISECONDS, ShardWorker } from "./worker.ts";

/** How much of a stream is read ahead of the answers, in shards for each thread. */
const SHARDS_AHEAD = 8;
/** Whether to go on, and with how many, is asked after each such share of a thread's work. */
const ASKING_SHARE = 1 / 4;

/** Another thread, as the first sees it. */
export interface Helper {
  order(order: Order): void;
  stop(): Promise<void>;
}

/** What hears from a helper. */
export interface Listener {
  tell(news: News): void;
  fail(error: unknown): void;
}

/** How many threads there may be, the first included, and what starts one. */
export interface Supply {
  most: number;
  start(listener: Listener): Helper;
}

interface Shift {
  run: Run;
  text: Text;
  write(answers: Uint8Array): void;
  briefing: QueueOrder["briefing"];
  /** Hears of the shards that have been written, in order. */
  hear(outcome: Outcome): void;
  /** Asked after some have been, while nobody writes. */
  goesOn(last: Outcome): Promise<boolean>;
}

/** The first thread's side of the work: it keeps the helpers, gathers their outcomes, and takes shards like them. */
export class Crew implements Team {
  bytes = Infinity;
  private readonly helpers: Helper[] = [];
  private readonly briefed = new Set<Helper>();
  private readonly outcomes = new Map<number, Outcome>();
  private readonly listener: Listener = {
    tell: (news) => {
      if (!("part" in news)) this.outcomes.set(news.place, news);
      else if (news.serial === this.job.serial) this.job.hear(news.part);
      this.wake();
    },
    fail: (error) => {
      this.failure ??= { error };
      this.queue?.end();
      this.wake();
    },
  };
  private job = { serial: 0, hear(_: Part): void {} };
  private memory = new SharedArrayBuffer(0);
  private wake = (): void => {};
  private supply: Supply | undefined;
  private worker: ShardWorker | undefined;
  private queue: ShardQueue | undefined;
  private lookUp = turnOfEventLoop;
  private failure: { error: unknown } | undefined;

  constructor(
    private readonly call: () => Promise<Supply>,
    readonly milliseconds: number,
  ) {}

  get size(): number {
    return this.helpers.length;
  }

  async recruit(threads: number): Promise<number> {
    const { helpers } = this;
    if (helpers.length + 1 < threads) {
      this.supply ??= await this.call();
      while (helpers.length + 1 < Math.min(threads, this.supply.most)) helpers.push(this.supply.start(this.listener));
    }
    return Math.min(helpers.length + 1, threads);
  }

  room(bytes: number): SharedArrayBuffer {
    if (this.memory.byteLength < bytes) this.memory = new SharedArrayBuffer(bytes + (bytes >>> 3));
    return this.memory;
  }

  send(job: Job, helpers: number, hear: (part: Part) => void): void {
    this.job = { serial: this.job.serial + 1, hear };
    for (const helper of this.helpers.slice(0, helpers)) helper.order({ job, serial: this.job.serial });
  }

  async news(): Promise<void> {
    if (!this.failure) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    if (this.failure) throw this.failure.error;
  }

  /** Lets the helpers' news in. What one has failed with is thrown. */
  async listen(): Promise<void> {
    await turnOfEventLoop();
    if (this.failure) throw this.failure.error;
  }

  async dismiss(): Promise<void> {
    this.queue?.end();
    await Promise.allSettled(this.helpers.map((helper) => helper.stop()));
  }

  /** Answers from a cut on, with all threads, until their queue is over. */
  async work(from: Cut, bytesAMillisecond: number, { run, text, write, briefing, hear, goesOn }: Shift): Promise<void> {
    const { helpers, outcomes } = this;
    const queue = ShardQueue.startingAt(from);
    const ports = { readAt: text.readAt, write, tell: this.listener.tell, lookUp: () => this.lookUp() };
    this.worker ??= new ShardWorker(run, ports);
    const { worker } = this;
    const shardBytes = bytesAMillisecond * SHARD_MILLISECONDS;
    let [ordered, heard, askAt] = [0, 0, 0];
    let news: Outcome | undefined;
    const hearInOrder = async (): Promise<void> => {
      await this.listen();
      for (; outcomes.has(heard); outcomes.delete(heard++)) {
        news = outcomes.get(heard) as Outcome;
        hear(news);
      }
    };
    this.queue = queue;
    this.wake = () => queue.wake();
    this.lookUp = async () => {
      for (; ordered < helpers.length; this.briefed.add(helpers[ordered++])) {
        const helper = helpers[ordered];
        helper.order({ queue: queue.memory, shardBytes, briefing: this.briefed.has(helper) ? undefined : briefing });
      }
      await hearInOrder();
      if (news && (news.sharesBoard || performance.now() >= askAt) && !queue.isOver && queue.lockOutput()) {
        askAt = performance.now() + this.milliseconds * ASKING_SHARE;
        if (!(await goesOn(news))) queue.end();
        news = undefined;
        queue.unlockOutput();
      }
      const ahead = SHARDS_AHEAD * (helpers.length + 1) * worker.shardBytes;
      if (!queue.isOver && (await text.readAhead(queue.reached.offset, ahead))) queue.wake();
    };
    await worker.work(queue, shardBytes);
    for (await hearInOrder(); heard < queue.written; await hearInOrder()) await this.news();
  }
}
