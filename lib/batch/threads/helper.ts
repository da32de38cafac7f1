// A thread other than the first, on its own side.

import type { BatchOptions } from "../../model/options.ts";
import { withoutPauses } from "../../solver/dissection.ts";
import { type Job, type Part, takePart } from "../../solver/team.ts";
import { withKernel } from "../../wasm/instance.ts";
import { openTop } from "../open.ts";
import { Run } from "../run.ts";
import type { TopText } from "../types.ts";
import { ShardQueue } from "./queue.ts";
import { readTape } from "./tape.ts";
import { type Outcome, type Ports, ShardWorker } from "./worker.ts";

/** To work on a queue until it is over. */
export interface QueueOrder {
  queue: SharedArrayBuffer;
  shardBytes: number;
  /** It comes with a helper's first. Without a `tape`, the helper reads the file itself. */
  briefing?: { options: BatchOptions; top: TopText; tape?: SharedArrayBuffer };
}

export type Order = QueueOrder | { job: Job; serial: number };

/** What a helper has done: a shard, or its part of the job with that number. */
export type News = Outcome | { part: Part; serial: number };

export const turnOfEventLoop = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/** Returns what takes the orders, and carries them out one after another. */
export function helperHere(
  ports: Pick<Ports, "readAt" | "write"> & { tell(news: News): void },
): (order: Order) => Promise<void> {
  let worker: ShardWorker;
  let last = Promise.resolve();
  const workOn = async ({ queue, shardBytes, briefing }: QueueOrder): Promise<void> => {
    if (briefing) {
      const { options, top, tape } = briefing;
      const run = new Run(await openTop(top, options), options);
      worker = new ShardWorker(run, {
        ...ports,
        readAt: tape ? readTape(tape) : ports.readAt,
      });
    }
    await worker.work(new ShardQueue(queue), shardBytes, turnOfEventLoop);
  };
  const help = (job: Job, serial: number): void => {
    const part = withKernel((kernel) => withoutPauses(takePart(kernel, job)));
    if (part) ports.tell({ part, serial });
  };
  return (order) => {
    last = last.then(() => ("job" in order ? help(order.job, order.serial) : workOn(order)));
    return last;
  };
}
