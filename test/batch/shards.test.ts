// The parts that threads share. share.test.ts has them at work together.
import { expect, it, vi } from "vitest";
import { openBatch, openTop } from "../../lib/batch/open.ts";
import { Run } from "../../lib/batch/run.ts";
import { ShardQueue } from "../../lib/batch/threads/queue.ts";
import { readTape, Tape } from "../../lib/batch/threads/tape.ts";
import { ShardWorker } from "../../lib/batch/threads/worker.ts";

const cut = (offset) => ({ offset, line: offset + 1, scenarios: offset / 10 });

it("a queue gives out the earliest text first, also of what was given back", () => {
  const queue = ShardQueue.startingAt(cut(900));
  for (const start of [300, 100, 500]) queue.add({ from: cut(start), to: cut(start + 100) });
  const other = new ShardQueue(queue.memory);
  const take = () =>
    other.take(({ from, to }) => {
      const end = Math.min(from.offset + 60, to?.offset ?? Infinity);
      return { shard: { from, to: from.offset < 950 ? cut(end) : undefined } };
    })?.shard.from;
  expect(Array.from({ length: 9 }, take)).toEqual([...[100, 160, 300, 360, 500, 560, 900, 960].map(cut), undefined]);
});

it("a tape gives any stretch that it has read ahead, across the end of its ring", async () => {
  const text = Buffer.from(Uint32Array.from({ length: 5 << 20 }, (_, index) => index).buffer);
  const tape = new Tape([text.subarray(3)], 3);
  const [readAt, target] = [readTape(tape.memory), Buffer.alloc(1_000_003)];
  for (let offset = 3; offset < text.length; offset += target.length) {
    await tape.readAhead(offset, 30 << 20);
    const { length, isLast } = readAt(target, offset);
    expect(target.subarray(0, length).equals(text.subarray(offset, offset + target.length))).toBe(true);
    expect(isLast).toBe(offset + length === text.length);
  }
});

it("a worker writes nothing once its queue is over", async () => {
  const text = Buffer.from('{"board":8,"from":[0,0],"to":[7,7]}\n'.repeat(9));
  const batch = await openBatch([text], {});
  const queue = ShardQueue.startingAt(cut(0));
  const heard = [];
  const hear = (what) => void heard.push(what);
  const readAt = (target, offset) => {
    queue.end();
    return { length: text.copy(target, 0, offset), isLast: true };
  };
  await new ShardWorker(new Run(batch, {}), { readAt, write: hear, tell: hear }).work(queue, 1000, async () => {});
  await batch.close();
  expect([heard, queue.written]).toEqual([[], 0]);
});

it("a wrong count of scenarios ends the queue, even if the shard has overrun at its very end", async () => {
  const first = "size,from_row,from_col,to_row,to_col\n8,0,0,1,2\n";
  const rows = "8,0,0,7,7\n,,,,\n8,0,0,7,7\n";
  const text = Buffer.from(first + rows.repeat(3));
  const batch = await openTop({ format: "csv", start: 0, end: text.length, shardsFrom: first.length, text }, {});
  const queue = ShardQueue.startingAt({ offset: first.length, line: 3, scenarios: 1 });
  const readAt = (target, offset) => ({ length: text.copy(target, 0, offset), isLast: false });
  let [time, turns] = [0, 0];
  const clock = vi.spyOn(performance, "now").mockImplementation(() => 1000 * time++);
  const lookUp = async () => expect(++turns).toBeLessThan(3);
  await new ShardWorker(new Run(batch, {}), { readAt, write() {}, tell() {} })
    .work(queue, rows.length, lookUp)
    .finally(() => clock.mockRestore());
  await batch.close();
  expect([queue.written, queue.reached]).toEqual([1, { offset: first.length + rows.length, line: 6, scenarios: 3 }]);
});
