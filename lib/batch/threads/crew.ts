import type { Job, Part, Team } from "../../solver/team.ts";
import type { Run } from "../run.ts";
import type { Cut } from "../types.ts";
import { type News, type Order, type QueueOrder, turnOfEventLoop } from "./helper.ts";
import { ShardQueue } from "./queue.ts";
import type { SharedText } from "./text.ts";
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
  text: SharedText;
  write(answers: Uint8Array): void;
  briefing: QueueOrder["briefing"];
  /** Hears of the shards that have been written, in order. */
  hear(outcome: Outcome): void;
  /** Asked after some have been, while nobody writes. */
  goesOn(last: Outcome): Promise<boolean>;
}

/** The first thread's side of the work: it keeps the helpers, gathers their outcomes, and takes shards like them. */
export class Crew implements Team {
  mostBytes = Infinity;
  /** How many the planner has sent. */
  jobs = 0;
  private readonly helpers: Helper[] = [];
  private readonly briefed = new Set<Helper>();
  private readonly outcomes = new Map<number, Outcome>();
  private readonly listener: Listener = {
    tell: (news) => {
      if (!("part" in news)) this.outcomes.set(news.place, news);
      else if (news.serial === this.jobs) this.hearPart?.(news.part);
      this.wake();
    },
    fail: (error) => {
      this.failure ??= { error };
      this.queue?.end();
      this.wake();
    },
  };
  private hearPart: ((part: Part) => void) | undefined;
  private stopWaiting: (() => void) | undefined;
  private supply: Supply | undefined;
  private worker: ShardWorker | undefined;
  private queue: ShardQueue | undefined;
  private failure: { error: unknown } | undefined;

  constructor(
    private readonly call: () => Promise<Supply>,
    readonly threadMilliseconds: number,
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

  send(job: Job, helpers: number, hear: (part: Part) => void): void {
    this.jobs++;
    this.hearPart = hear;
    for (const helper of this.helpers.slice(0, helpers)) helper.order({ job, serial: this.jobs });
  }

  async waitForNews(): Promise<void> {
    if (!this.failure) {
      await new Promise<void>((resolve) => {
        this.stopWaiting = resolve;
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
    const { helpers, outcomes, briefed } = this;
    const queue = ShardQueue.startingAt(from);
    this.queue = queue;
    this.worker ??= new ShardWorker(run, { readAt: text.readAt, write, tell: this.listener.tell });
    const { worker } = this;
    const shardBytes = bytesAMillisecond * SHARD_MILLISECONDS;
    let [ordered, heard, askAt] = [0, 0, 0];
    let latest: Outcome | undefined;

    const hearInOrder = async (): Promise<void> => {
      await this.listen();
      while (outcomes.has(heard)) {
        latest = outcomes.get(heard) as Outcome;
        outcomes.delete(heard++);
        hear(latest);
      }
    };
    const lookUp = async (): Promise<void> => {
      for (const helper of helpers.slice(ordered)) {
        helper.order({ queue: queue.memory, shardBytes, briefing: briefed.has(helper) ? undefined : briefing });
        briefed.add(helper);
      }
      ordered = helpers.length;
      await hearInOrder();
      if (latest && (latest.sharesBoard || performance.now() >= askAt) && !queue.isOver && queue.lockOutput()) {
        askAt = performance.now() + this.threadMilliseconds * ASKING_SHARE;
        if (!(await goesOn(latest))) queue.end();
        latest = undefined;
        queue.unlockOutput();
      }
      const ahead = SHARDS_AHEAD * (helpers.length + 1) * worker.shardBytes;
      if (!queue.isOver && (await text.readAhead(queue.reached.offset, ahead))) queue.wake();
    };

    await worker.work(queue, shardBytes, lookUp);
    while (heard < queue.written) {
      if (!outcomes.has(heard)) await this.waitForNews();
      await hearInOrder();
    }
    if (this.failure) throw this.failure.error;
  }

  private wake(): void {
    this.queue?.wake();
    this.stopWaiting?.();
  }
}
