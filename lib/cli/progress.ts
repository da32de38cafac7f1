import { writeSync } from "node:fs";
import type { Progress } from "../batch/types.ts";
import { grouped } from "../model/wording.ts";

const QUIET_MILLISECONDS = 1000;
const REDRAW_MILLISECONDS = 200;
const [STANDARD_OUTPUT, STANDARD_ERROR] = [1, 2];
/** To the start of the line, and erase it. */
const ERASE = "\r\x1b[K";

/** One line on standard error that says how a long run is doing. Anything but a terminal gets nothing. */
export class ProgressLine {
  /** 1 while the line stands on the terminal that the answers go to. It is shared, since other threads write those too. */
  readonly isInTheWay = new Int32Array(new SharedArrayBuffer(4));
  private isShown = false;
  private readonly startedAt = performance.now();
  private due = this.startedAt + QUIET_MILLISECONDS;

  /** `bytes` is the size of the input, if that is known. */
  constructor(
    private readonly bytes: number | undefined,
    private readonly answersGoToStandardOutput: boolean,
  ) {}

  get isDue(): boolean {
    return performance.now() >= this.due;
  }

  async draw(progress: Progress): Promise<void> {
    const { isatty } = await import("node:tty");
    if (!isatty(STANDARD_ERROR) || process.env.TERM === "dumb") {
      this.due = Infinity;
      return;
    }
    const now = performance.now();
    const text = describeProgress(progress, this.bytes, (now - this.startedAt) / 1000);
    // A line that wraps could not be erased.
    put(ERASE + text.slice(0, (process.stderr.columns || 80) - 1));
    this.isShown = true;
    this.isInTheWay[0] = Number(this.answersGoToStandardOutput && isatty(STANDARD_OUTPUT));
    this.due = now + REDRAW_MILLISECONDS;
  }

  erase(): void {
    if (this.isShown) put(ERASE);
    this.isShown = false;
  }
}

/** Call it before answers are written. */
export function makeWay(isInTheWay: ProgressLine["isInTheWay"]): void {
  if (Atomics.exchange(isInTheWay, 0, 0) === 1) put(ERASE);
}

function put(text: string): void {
  try {
    writeSync(STANDARD_ERROR, text);
  } catch {
    // A terminal that has gone is no reason to lose the answers.
  }
}

export function describeProgress({ bytes, scenarios }: Progress, size: number | undefined, seconds: number): string {
  const rate = Number((scenarios / seconds).toPrecision(3));
  const pace = `${rate < 1000 ? rate : grouped(rate)} scenarios a second`;
  if (!size) return `${grouped(scenarios)} done, ${pace}`;
  const share = Math.min(bytes / size, 1);
  const left = share > 0 && scenarios > 0 ? `, ${duration((seconds * (1 - share)) / share)} left` : "";
  return `${Math.floor(100 * share)}% done, ${pace}${left}`;
}

function duration(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
