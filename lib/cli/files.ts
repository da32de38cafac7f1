// Blocking reads and writes: the command has nothing else to do meanwhile, and streams would slow it.
import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  openSync,
  readSync,
  realpathSync,
  statSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import type { ReadAt } from "../batch/threads/worker.ts";
import { UsageError } from "./command.ts";
import { StagedFile } from "./staged-file.ts";

const STANDARD_INPUT = 0;
const STANDARD_OUTPUT = 1;
const STANDARD_ERROR = 2;
const CHUNK_BYTES = 512 * 1024;
/** For a larger write Linux looks for larger pages, which can double its time. */
const WRITE_BYTES = 256 * 1024;

/** An open file, which any thread of the process can use. */
export interface Descriptor {
  file: number;
  name: string;
}

export interface Input {
  source: Iterable<Uint8Array>;
  /** Of a file, or of standard input if that is one. */
  bytes: number | undefined;
  /** Set if it can be read anywhere. Standard input may have been left in the middle of its file, so it never is. */
  descriptor: Descriptor | undefined;
  close(): void;
}

export interface Output {
  /** Throws `ClosedPipe` once nobody reads. */
  write(bytes: Uint8Array): void;
  /** Where other threads may write too, in their turn. */
  share(): Descriptor;
  /** Puts the file in place. Until then, one that was there is left alone. */
  commit(): Promise<void>;
  /** Drops what was written. It does nothing after `commit`. */
  discard(): void;
}

export class FileError extends Error {}

/** The reader of an output has gone, as `head` does. A command that lets this pass ends with status 0. */
export class ClosedPipe extends FileError {
  readonly code = "EPIPE";
}

/** What the system said, as "cannot read a.in: permission denied". */
export function failure(action: "read" | "write", path: string, error: unknown): Error {
  const { code, message } = error as NodeJS.ErrnoException;
  const text = `cannot ${action} ${path}: ${message.replace(/^\w+: |, \w+( '.*)?$/gs, "")}`;
  return code === "EPIPE" ? new ClosedPipe(text) : new FileError(text);
}

function attempt<Result>(action: "read" | "write", path: string, call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    throw failure(action, path, error);
  }
}

/** The bytes of a file, or of standard input for `-`. */
export function readInput(path: string, chunkBytes = CHUNK_BYTES): Iterable<Uint8Array> {
  requireInput(path);
  return (function* () {
    const { source, close } = openInput(path, chunkBytes);
    try {
      yield* source;
    } finally {
      close();
    }
  })();
}

/** Throws `UsageError` if there is no such file. */
export function requireInput(path: string): void {
  if (path === "-") return;
  const found = attempt("read", path, () => statSync(path, { throwIfNoEntry: false }));
  if (!found) throw new UsageError(`cannot read ${path}: no such file`);
  if (found.isDirectory()) throw new UsageError(`cannot read ${path}: it is a folder`);
}

export function openInput(path: string, chunkBytes = CHUNK_BYTES): Input {
  const isNamed = path !== "-";
  const name = isNamed ? path : "standard input";
  const file = isNamed ? attempt("read", name, () => openSync(path, "r")) : STANDARD_INPUT;
  const found = attempt("read", name, () => fstatSync(file));
  const bytes = found.isFile() && found.size > 0 ? found.size : undefined;
  // On some systems, opening /dev/stdin gives the process's own, wherever that stands.
  const descriptor = isNamed && bytes && !path.startsWith("/dev/") ? { file, name } : undefined;
  return { source: chunksOf(file, name, chunkBytes), bytes, descriptor, close: () => isNamed && closeSync(file) };
}

export function readerOf({ file, name }: Descriptor): ReadAt {
  return (target, offset) => {
    for (let length = 0; ; ) {
      const read = attempt("read", name, () => readSync(file, target, length, target.length - length, offset + length));
      length += read;
      if (read === 0 || length === target.length) return { length, isLast: length < target.length };
    }
  };
}

/** Throws `ClosedPipe` once nobody reads. */
export function writeTo({ file, name }: Descriptor, bytes: Uint8Array): void {
  attempt("write", name, () => writeAll(file, bytes));
}

function* chunksOf(file: number, name: string, chunkBytes: number): Iterable<Uint8Array> {
  const buffer = new Uint8Array(chunkBytes);
  for (;;) {
    const length = attempt("read", name, () => whenReady(() => readSync(file, buffer, 0, chunkBytes, null)));
    if (length === 0) return;
    yield buffer.subarray(0, length);
  }
}

/** Throws if one of the outputs is one of the inputs, by whatever name or link. */
export function refuseOverwriting(inputs: string[], outputs: Iterable<string | undefined>): void {
  const identityOf = (path: string): string | undefined => {
    const options = { bigint: true, throwIfNoEntry: false } as const;
    try {
      const found = path === "-" ? fstatSync(STANDARD_INPUT, options) : statSync(path, options);
      return found?.isFile() ? `${found.dev}:${found.ino}` : undefined;
    } catch {
      // Reading or writing it will say what is wrong.
      return undefined;
    }
  };
  let read: Set<string | undefined> | undefined;
  for (const path of outputs) {
    const identity = path === undefined || path === "-" ? undefined : identityOf(path);
    if (identity === undefined) continue;
    read ??= new Set(inputs.map(identityOf));
    if (read.has(identity)) throw new UsageError(`the answers would overwrite the input ${path}`);
  }
}

/** A file that is replaced whole or not at all, or standard output if there is no path. */
export function openOutput(path: string | undefined): Output {
  if (path === undefined || path === "-") return directOutput(STANDARD_OUTPUT, "standard output", () => {});
  const writing = <Result>(call: () => Result): Result => attempt("write", path, call);
  const existing = writing(() => statSync(path, { throwIfNoEntry: false }));
  if (existing?.isDirectory()) throw new UsageError(`cannot write ${path}: it is a folder`);
  // A device or a pipe is written to, not replaced. A link is followed.
  if (existing && !existing.isFile())
    return directOutput(
      writing(() => openSync(path, "w")),
      path,
      closeSync,
    );
  const target = existing ? realpathSync(path) : path;
  // With the slash, a file in the folder's place is an error too.
  writing(() => accessSync(`${dirname(target)}/`, constants.W_OK));
  const staged = new StagedFile(target, existing?.mode);
  return {
    write: (bytes) => writing(() => staged.write(bytes)),
    share: () => ({ file: writing(() => staged.descriptor()), name: path }),
    commit: () => staged.commit().catch((error) => Promise.reject(failure("write", path, error))),
    discard: () => staged.discard(),
  };
}

function directOutput(file: number, name: string, close: (file: number) => void): Output {
  let isOpen = true;
  const discard = (): void => {
    if (isOpen) close(file);
    isOpen = false;
  };
  return {
    write: (bytes) => writeTo({ file, name }, bytes),
    share: () => ({ file, name }),
    commit: async () => discard(),
    discard,
  };
}

/** Writes a line of a verdict to standard output. */
export function say(text: string): void {
  writeLine(STANDARD_OUTPUT, text);
}

/** Writes a line to standard error. */
export function tell(message: string): void {
  writeLine(STANDARD_ERROR, message);
}

/** A line that nobody reads is dropped, so that the command goes on to its own exit status. */
function writeLine(file: number, text: string): void {
  try {
    writeAll(file, Buffer.from(`${text}\n`));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
  }
}

function writeAll(file: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length; ) {
    written += whenReady(() => writeSync(file, bytes, written, Math.min(bytes.length - written, WRITE_BYTES)));
  }
}

/** A pipe or a terminal that another program has made non-blocking says EAGAIN where it would have waited. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
