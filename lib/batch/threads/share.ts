// Answers a batch on as many threads as its work is worth. It calls helpers once its size or its pace says so.
import { InvalidBatchError } from "../../model/errors.ts";
import type { BatchOptions } from "../../model/options.ts";
import { gainsFromMore } from "../../solver/solver.ts";
import { type OpenBatch, openBatch } from "../open.ts";
import { Run } from "../run.ts";
import { joinResults, refusal } from "../tally.ts";
import type { ByteSource, Cut, Interruption, RunSettings, Summary, TopText } from "../types.ts";
import { Crew, type Supply } from "./crew.ts";
import { FASTEST_BYTES_A_MILLISECOND, Pace, PROBE_SHARE, THREAD_MILLISECONDS, threadsFor } from "./pace.ts";
import { Tape } from "./tape.ts";
import { copyOf, fileText, type SharedText } from "./text.ts";
import type { Ports, ReadAt } from "./worker.ts";

/** So many questions about one board stream, and unless the threads were asked for, their work stays within the bytes. */
const STREAMING = { questions: 1_500_000, bytes: 330e6 };

export interface Threads {
  /** Whether the user has given their number. */
  areAskedFor?: boolean;
  /** It is asked only once a second thread would gain. */
  call(): Promise<Supply>;
  /** Of the source, if that is known. */
  bytes?: number;
  /** Set if the source is a file, which the helpers can read too. */
  readAt?: ReadAt;
  /** The processor time that has been used. */
  busyMilliseconds(): number;
  /** Default: `THREAD_MILLISECONDS`. */
  threadMilliseconds?: number;
}

type Settings = Pick<Ports, "write"> & Pick<RunSettings, "shouldStop">;

/** As `runBatch`, with the same answers and result. What a helper fails with passes through. */
export async function shareBatch(
  source: ByteSource,
  options: BatchOptions,
  settings: Settings,
  threads: Threads,
): Promise<Summary | Interruption> {
  let tape: Tape | undefined;
  let batch: OpenBatch | undefined;
  const crew = new Crew(threads.call, threads.threadMilliseconds ?? THREAD_MILLISECONDS);
  try {
    await crew.recruit(threadsFor((threads.bytes ?? 0) / FASTEST_BYTES_A_MILLISECOND, crew.threadMilliseconds));
    batch = await openBatch(source, options, {
      through({ chunks, skipped, transformed }) {
        if (!threads.readAt || transformed) tape = new Tape(chunks, skipped);
        return tape?.from(skipped) ?? chunks;
      },
    });
    const text = tape ?? fileText(threads.readAt as ReadAt);
    return await new SharedRun(new Run(batch, options), text, crew, settings, threads).answer();
  } catch (error) {
    if (!(error instanceof InvalidBatchError)) throw error;
    return refusal(error, batch);
  } finally {
    await crew.dismiss();
    await batch?.close();
    await tape?.close();
  }
}

class SharedRun {
  private readonly tape: Tape | undefined;
  private readonly pace: Pace;
  private top: TopText | undefined;
  private result: Summary | Interruption | undefined;
  private isCalledOff = false;

  constructor(
    private readonly run: Run,
    private readonly text: SharedText,
    private readonly crew: Crew,
    private readonly settings: Settings,
    private readonly threads: Threads,
  ) {
    this.tape = text instanceof Tape ? text : undefined;
    this.pace = new Pace(crew.threadMilliseconds, { bytes: threads.bytes, tape: this.tape });
    if (this.tape && run.batch.unsplittable) this.tape.isRecording = false;
  }

  async answer(): Promise<Summary | Interruption> {
    await this.answerAlone(undefined, 0);
    // After a wrong guess it goes on alone for a while, and for longer if guesses keep failing.
    for (let patience = 0; this.next; ) {
      const startedAt = performance.now();
      await this.answerTogether(this.next);
      const lasted = performance.now() - startedAt;
      patience =
        lasted > 4 * this.crew.threadMilliseconds ? 0 : 2 * patience + this.crew.threadMilliseconds * PROBE_SHARE;
      if (this.next) await this.answerAlone(this.next, patience);
    }
    const { notices: _, ...result } = this.result as Summary | Interruption;
    return result;
  }

  /** Where to go on from, unless the run is over. */
  private get next(): Cut | undefined {
    return this.result?.status === "stopped" && !this.isCalledOff ? this.result.at : undefined;
  }

  private async answerAlone(from: Cut | undefined, patience: number): Promise<void> {
    const { run, text, tape } = this;
    const until = performance.now() + patience;
    let before = { scenarios: 0, jobs: this.crew.jobs };
    if (from) run.batch.jump(from, text.from(from.offset), "end");
    const result = await run.answer({
      shard: from && { from },
      team: this.crew,
      write: this.settings.write,
      shouldStop: async (at, scenarios) => {
        this.keepTop();
        if (!(await this.report(at, (from?.scenarios ?? 0) + scenarios))) return true;
        this.watchBoard();
        if (this.crew.size > 0) await this.crew.listen();
        // Work in the middle of a scenario is not broken off, and shards wait while the planner keeps the helpers busy.
        const isBetween = scenarios > before.scenarios;
        const hasUsedTeam = this.crew.jobs > before.jobs;
        if (isBetween) before = { scenarios, jobs: this.crew.jobs };
        const isWanted = at !== undefined && !hasUsedTeam && !this.pace.isOneTask && (await this.staff());
        if (tape && this.top) tape.isRecording = isWanted;
        return isWanted && isBetween && at.offset >= text.start && performance.now() >= until;
      },
    });
    this.add(result);
  }

  private async answerTogether(from: Cut): Promise<void> {
    await this.crew.work(from, this.pace.bytesAMillisecond, {
      run: this.run,
      text: this.text,
      write: this.settings.write,
      briefing: { options: this.run.options, top: this.top as TopText, tape: this.tape?.memory },
      hear: ({ result }) => this.add(result),
      goesOn: async ({ result, sharesBoard }) => {
        const at = result.status === "stopped" ? result.at : undefined;
        if (!at || !(await this.report(at, at.scenarios))) return false;
        // Only a block that is left to grow can show whether its questions are single searches.
        return (!sharesBoard || this.pace.isOnOneBoard) && (await this.staff());
      },
    });
  }

  private add(result: Summary | Interruption): void {
    this.result = this.result ? joinResults(this.result, result) : result;
  }

  private keepTop(): void {
    const place = this.top ? undefined : this.run.batch.top;
    if (place && place.start >= this.text.start) this.top = { ...place, text: copyOf(this.text, place) };
  }

  /** Takes the pace, and tells the caller. Returns whether to go on. */
  private async report(at: Cut | undefined, scenarios: number): Promise<boolean> {
    const { batch } = this.run;
    const bytes = at && !batch.transformed ? at.offset : batch.offset();
    this.pace.add({
      at,
      scenarios,
      carefulRows: batch.block.carefulRows,
      bytes,
      busy: this.threads.busyMilliseconds(),
    });
    this.isCalledOff = (await this.settings.shouldStop?.({ bytes, scenarios })) === true;
    return !this.isCalledOff;
  }

  private watchBoard(): void {
    const { block } = this.run.batch;
    if (block.count > STREAMING.questions && !this.threads.areAskedFor) this.crew.mostBytes = STREAMING.bytes;
    if (block.count > 0) this.pace.watchBoard(gainsFromMore(block, this.run.options));
  }

  /** Calls the helpers that the work is worth. Returns whether there are any. */
  private async staff(): Promise<boolean> {
    if (!this.top) return false;
    await this.crew.recruit(this.pace.threads);
    return this.crew.size > 0;
  }
}
