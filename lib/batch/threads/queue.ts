// What the threads of one batch agree on, in memory that they share: what is left to cut, and how far the answers have got.
import type { Cut, Shard } from "../types.ts";

const [CHANGES, CUTTING, WRITING, IS_OVER, WORKERS, WRITTEN, STRETCHES, WORDS] = [0, 1, 2, 3, 4, 5, 6, 8];
/** A stretch is two cuts, and a cut three numbers. The cut before them all is the one that the answers have reached. */
const [CUT_NUMBERS, STRETCH_NUMBERS] = [3, 6];
const MOST_STRETCHES = 1024;
const NO_CUT: Cut = { offset: -1, line: 0, scenarios: 0 };
/** A thread may die with the lock, so nobody waits for it without looking up. */
const LOCK_MILLISECONDS = 20;

export class ShardQueue {
  private readonly words: Int32Array;
  private readonly numbers: Float64Array;

  constructor(readonly memory: SharedArrayBuffer) {
    this.words = new Int32Array(memory, 0, WORDS);
    this.numbers = new Float64Array(memory, 4 * WORDS);
  }

  static startingAt(from: Cut): ShardQueue {
    const queue = new ShardQueue(
      new SharedArrayBuffer(4 * WORDS + 8 * (CUT_NUMBERS + MOST_STRETCHES * STRETCH_NUMBERS)),
    );
    queue.setCut(0, from);
    queue.add({ from });
    return queue;
  }

  /** Once it is, nothing more is written. */
  get isOver(): boolean {
    return Atomics.load(this.words, IS_OVER) === 1;
  }

  get workers(): number {
    return Atomics.load(this.words, WORKERS);
  }

  /** How many shards have had their answers written. */
  get written(): number {
    return Atomics.load(this.words, WRITTEN);
  }

  /** Where the last of them has ended. */
  get reached(): Cut {
    return this.cutAt(0);
  }

  /** Take it before looking for work, and give it to `changed` if there is none. */
  get changes(): number {
    return Atomics.load(this.words, CHANGES);
  }

  async changed(seen: number): Promise<void> {
    await Atomics.waitAsync(this.words, CHANGES, seen).value;
  }

  wake(): void {
    Atomics.add(this.words, CHANGES, 1);
    Atomics.notify(this.words, CHANGES);
  }

  join(): void {
    Atomics.add(this.words, WORKERS, 1);
  }

  end(): void {
    Atomics.store(this.words, IS_OVER, 1);
    this.wake();
  }

  /** The lock on the answer file, on `advance`, and on an `end` that is to leave `written` final. It does not wait. */
  lockOutput(): boolean {
    return Atomics.compareExchange(this.words, WRITING, 0, 1) === 0;
  }

  unlockOutput(): void {
    Atomics.store(this.words, WRITING, 0);
    this.wake();
  }

  /** Counts a shard as written. */
  advance(reached: Cut | undefined): void {
    if (reached) this.setCut(0, reached);
    Atomics.add(this.words, WRITTEN, 1);
  }

  /** Lets `cut` take a shard from the start of the first stretch that nobody has. */
  take<Taken extends { shard: Shard }>(cut: (stretch: Shard) => Taken | undefined): Taken | undefined {
    return this.locked(() => {
      const count = this.words[STRETCHES];
      if (count === 0) return undefined;
      const stretch = this.stretchAt(count - 1);
      const taken = cut(stretch);
      const rest = taken?.shard.to;
      if (rest && rest.offset !== stretch.to?.offset) this.setCut(placeOf(count - 1), rest);
      else if (taken) this.words[STRETCHES]--;
      return taken;
    });
  }

  /** Puts a stretch among those to take, which stand last to first. Returns whether it could. */
  add(stretch: Shard): boolean {
    const isAdded = this.locked(() => {
      const count = this.words[STRETCHES];
      if (count === MOST_STRETCHES) return false;
      let index = count;
      while (index > 0 && this.stretchAt(index - 1).from.offset < stretch.from.offset) index--;
      this.numbers.copyWithin(placeOf(index + 1), placeOf(index), placeOf(count));
      this.setCut(placeOf(index), stretch.from);
      this.setCut(placeOf(index) + CUT_NUMBERS, stretch.to ?? NO_CUT);
      this.words[STRETCHES]++;
      return true;
    });
    this.wake();
    return isAdded === true;
  }

  private locked<Result>(use: () => Result): Result | undefined {
    while (Atomics.compareExchange(this.words, CUTTING, 0, 1) !== 0) {
      if (Atomics.wait(this.words, CUTTING, 1, LOCK_MILLISECONDS) !== "timed-out") continue;
      this.wake();
      return undefined;
    }
    try {
      return use();
    } finally {
      Atomics.store(this.words, CUTTING, 0);
      Atomics.notify(this.words, CUTTING, 1);
    }
  }

  private stretchAt(index: number): Shard {
    const to = this.cutAt(placeOf(index) + CUT_NUMBERS);
    return { from: this.cutAt(placeOf(index)), to: to.offset === NO_CUT.offset ? undefined : to };
  }

  private cutAt(place: number): Cut {
    const { numbers } = this;
    return { offset: numbers[place], line: numbers[place + 1], scenarios: numbers[place + 2] };
  }

  private setCut(place: number, { offset, line, scenarios }: Cut): void {
    this.numbers.set([offset, line, scenarios], place);
  }
}

function placeOf(stretch: number): number {
  return CUT_NUMBERS + stretch * STRETCH_NUMBERS;
}
