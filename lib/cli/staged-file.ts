import { closeSync, openSync, readSync, renameSync, rmSync, unlinkSync, writeFileSync } from "node:fs";

const MEMORY_BYTES = 1 << 20;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * A file that is replaced whole or not at all, and leaves nothing behind when the process is killed.
 *
 * A handler cannot clean up after a signal, because it would not run while a search or a read blocks. So the bytes
 * wait where they need no cleaning up: in memory, or in a file whose name has been removed.
 */
export class StagedFile {
  private readonly draft: string;
  private held: Uint8Array[] = [];
  private length = 0;
  private nameless: number | undefined;

  constructor(
    private readonly path: string,
    private readonly mode: number | undefined,
  ) {
    this.draft = `${path}.${process.pid}.part`;
  }

  write(bytes: Uint8Array): void {
    this.length += bytes.length;
    if (this.length <= MEMORY_BYTES && this.nameless === undefined) this.held.push(new Uint8Array(bytes));
    else writeFileSync(this.descriptor(), bytes);
  }

  /** What is written to it comes after all that has been written so far. */
  descriptor(): number {
    if (this.nameless === undefined) {
      this.nameless = openSync(this.draft, "w+", 0o600);
      unlinkSync(this.draft);
    }
    return this.nameless;
  }

  /** A file cannot be given a name again, so it is copied. Only now is there a draft, and a handler to remove it. */
  async commit(): Promise<void> {
    const removeDraft = (): void => rmSync(this.draft, { force: true });
    const die = (signal: NodeJS.Signals): void => {
      removeDraft();
      process.off(signal, die).kill(process.pid, signal);
    };
    for (const signal of SIGNALS) process.on(signal, die);
    try {
      await this.copyToDraft();
      renameSync(this.draft, this.path);
    } catch (error) {
      removeDraft();
      throw error;
    } finally {
      this.discard();
      // Node drops a signal that is still queued when its handler goes, so this leaves only microseconds for that.
      await hearSignals();
      for (const signal of SIGNALS) process.off(signal, die);
    }
  }

  discard(): void {
    if (this.nameless !== undefined) closeSync(this.nameless);
    this.nameless = undefined;
    this.held = [];
  }

  private async copyToDraft(): Promise<void> {
    const file = openSync(this.draft, "w", this.mode);
    try {
      for (const bytes of this.held) writeFileSync(file, bytes);
      if (this.nameless === undefined) return;
      const buffer = new Uint8Array(MEMORY_BYTES);
      for (let at = 0; ; ) {
        const length = readSync(this.nameless, buffer, 0, buffer.length, at);
        if (length === 0) return;
        writeFileSync(file, buffer.subarray(0, length));
        at += length;
        await hearSignals();
      }
    } finally {
      closeSync(file);
    }
  }
}

/** Two turns of the event loop, since the first may already be past the point where it looks for signals. */
function hearSignals(): Promise<void> {
  return new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
}
