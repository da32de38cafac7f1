import type { AnswerBlock } from "../model/block.ts";
import { InvalidBatchError, type Problem } from "../model/errors.ts";
import type { BatchOptions } from "../model/options.ts";
import { AnswerWriter, FLUSH_BYTES } from "../output/answer-writer.ts";
import { solveBlock } from "../solver/solver.ts";
import type { Team } from "../solver/team.ts";
import { type OpenBatch, openBatch, openShard } from "./open.ts";
import { countAnswers, countProblem, emptyTally, refusal, statusOf } from "./tally.ts";
import type { ByteSource, Cut, Interruption, RunSettings, Shard, Summary, Tally } from "./types.ts";

/**
 * The pipeline from bytes to an answer file. Bad input is a result, not a throw.
 * What the source or `write` throws passes through.
 */
export async function runBatch(
  source: ByteSource,
  options: BatchOptions,
  { write, onStart, shouldStop, shard }: RunSettings,
): Promise<Summary | Interruption> {
  let batch: OpenBatch;
  try {
    batch = await (shard
      ? openShard(source, options, shard.top, shard.from, shard.to ? "cut" : "end")
      : openBatch(source, options));
  } catch (error) {
    if (!(error instanceof InvalidBatchError)) throw error;
    return refusal(error);
  }
  try {
    onStart?.({ format: batch.format, output: batch.output });
    const start = shard?.from.offset ?? 0;
    const result = await new Run(batch, options).answer({
      shard,
      write,
      shouldStop:
        shouldStop &&
        ((at, scenarios) =>
          shouldStop({ bytes: (at && !batch.transformed ? at.offset : batch.offset()) - start, scenarios })),
    });
    return result.status === "stopped" && batch.transformed ? { ...result, at: undefined } : result;
  } finally {
    await batch.close();
  }
}

export interface Leg extends Pick<RunSettings, "write"> {
  /** Absent for a whole batch. */
  shard?: Shard;
  /** `write` gets at least so many bytes, but for its last, which stay as they are until the next leg. */
  flushBytes?: number;
  /** Threads that have nothing else to do. */
  team?: Team;
  /** `at` is where the answers have got to, if the batch can be split; `scenarios` are those of this leg. */
  shouldStop?(at: Cut | undefined, scenarios: number): boolean | Promise<boolean>;
}

/** Work that yields what may have to be awaited. */
type Steps<Result> = Generator<unknown, Result, unknown>;

/** Answers an open batch: all at once, or a leg at a time with jumps between them. */
export class Run {
  readonly batch: OpenBatch;
  readonly options: BatchOptions;
  private started: AnswerWriter | undefined;
  private leg: Leg = { write() {} };
  private tally: Tally = emptyTally();
  private notices: Problem[] = [];

  constructor(batch: OpenBatch, options: BatchOptions) {
    this.batch = batch;
    this.options = options;
  }

  /** Answers what the batch has to read. */
  async answer(leg: Leg): Promise<Summary | Interruption> {
    [this.leg, this.tally, this.notices] = [leg, emptyTally(), []];
    const result = await this.answerBlocks().catch((error) => {
      if (!(error instanceof InvalidBatchError)) throw error;
      return refusal(error, this.batch);
    });
    await this.flush();
    const isStretch = leg.shard !== undefined || result.status === "stopped";
    return isStretch && result.status !== "invalid" && this.notices.length > 0
      ? { ...result, notices: this.notices }
      : result;
  }

  private async answerBlocks(): Promise<Summary | Interruption> {
    const { tally, batch } = this;
    const { block, format, output } = batch;
    for await (const isReady of batch.blocks) {
      const steps = this.answerBlock(isReady);
      let step = steps.next();
      while (!step.done) step = steps.next(step.value instanceof Promise ? await step.value : step.value);
      if (step.value) return step.value;
    }
    if (this.leg.shard?.to) return { status: "stopped", format, at: batch.cut(block.count, this.scenarios), ...tally };
    this.writer.writeFooter();
    return { status: statusOf(tally), format, output, ...tally };
  }

  private *answerBlock(isReady: boolean): Steps<Interruption | undefined> {
    const { tally, batch } = this;
    const { block } = batch;
    if (isReady) {
      for (const answers of solveBlock(block, this.options, this.leg.team)) {
        if (answers.awaited) yield answers.awaited;
        yield* this.write(answers);
        countAnswers(tally, answers);
        const stop = answers.end < block.count && (yield* this.askToStop(answers.end));
        if (stop) return stop;
      }
      for (const notice of block.notices) countProblem(tally, "warning", notice);
      this.notices.push(...block.notices);
    }
    return batch.isRefused ? undefined : yield* this.askToStop(isReady ? block.count : 0);
  }

  private *write(answers: AnswerBlock): Steps<void> {
    if (answers.first < answers.end) this.writer.flushBytes = this.leg.flushBytes ?? FLUSH_BYTES;
    for (let first = answers.first; first < answers.end; ) {
      first = this.writer.write({ ...answers, first }, this.scenarios + first - answers.first + 1);
      if (this.writer.isFull) yield this.flush();
    }
  }

  private flush(): void | Promise<void> {
    const bytes = this.writer.take();
    if (bytes.length > 0) return this.leg.write(bytes);
  }

  /** The batch's scenarios so far, those of earlier shards included. */
  private get scenarios(): number {
    return (this.leg.shard?.from.scenarios ?? 0) + this.tally.scenarios;
  }

  /** It is made late, because the top of a batch says how its answers are written. */
  private get writer(): AnswerWriter {
    if (this.started) return this.started;
    const { block, output, reader } = this.batch;
    this.started = new AnswerWriter(block.kernel, output, { options: this.options, notation: reader.notation });
    if (this.scenarios === 0) this.started.writeHeader();
    return this.started;
  }

  /** `row` is the block's first that has not been written. */
  private *askToStop(row: number): Steps<Interruption | undefined> {
    const { batch, tally } = this;
    const { shard, shouldStop } = this.leg;
    // A shard that goes on from where it was stopped must get further each time.
    if (!shouldStop || (shard && (tally.scenarios === 0 || this.scenarios === shard.to?.scenarios))) return undefined;
    const at = tally.scenarios > 0 ? batch.cut(row, this.scenarios) : undefined;
    if (!(yield shouldStop(at, tally.scenarios))) return undefined;
    return { status: "stopped", format: batch.format, at, ...tally };
  }
}
