import { addEntry } from "../formats/entry.ts";
import type { Reader, ShardReader } from "../formats/format.ts";
import type { Top } from "../formats/top.ts";
import { inChunks } from "../io/bytes.ts";
import { CHUNK_BYTES } from "../io/peek.ts";
import type { QuestionBlock } from "../model/block.ts";
import { InvalidBatchError, type Problem } from "../model/errors.ts";
import type { BatchOptions, FormatName, OutputName } from "../model/options.ts";
import { gainsFromMore } from "../solver/solver.ts";
import { returnKernel } from "../wasm/instance.ts";
import type { ByteSource, Cut, TopPlace } from "./types.ts";

/** Where a text ends: with its batch, at a cut, or at a guess that may prove to be inside a scenario. */
export type Ending = "end" | "cut" | "guess";

/** A batch that starts with more scenarios than this that fail is split all the same. */
const MOST_FAILURES_IN_TOP = 100;

interface Input {
  /** The offset of the text, which is after any byte-order mark. */
  start: number;
  transformed: string | undefined;
  /** Bytes of the source so far. */
  taken(): number;
  close(): Promise<void>;
}

/** The reading half of the pipeline: a batch whose format is known, and whose questions have yet to be read. */
export class OpenBatch {
  /**
   * Reads on. It gives true each time that the block is ready to be answered, and clears it afterwards. It gives false
   * to let its caller look up while the block is still gathering questions about one board.
   */
  blocks: AsyncIterable<boolean>;
  /** What the stored bytes are, if they are not the text. Offsets are those of the text. */
  readonly transformed: string | undefined;
  /** Why the text cannot be entered in the middle, if it cannot. */
  readonly unsplittable: string | undefined;
  /** Known once there has been a scenario, unless the batch is unsplittable. */
  top: TopPlace | undefined;
  /** Whether the block is the last before an `InvalidBatchError`. */
  isRefused = false;
  /** Where the reader's text starts, which is after any board, and how much of that was looked at to open it. */
  private readonly body: { start: number; seen: number };
  private readonly notices: Problem[];
  private given: number;
  private failures = 0;

  /** `block` is the batch's own, in a kernel that it has borrowed. */
  constructor(
    readonly format: FormatName,
    readonly output: OutputName,
    readonly reader: Reader,
    readonly block: QuestionBlock,
    private readonly options: BatchOptions,
    top: Top,
    private readonly input: Input,
  ) {
    this.transformed = input.transformed ?? top.transformed;
    const obstacle = top.transformed ?? (reader.records ? undefined : format);
    // Which of the shortest paths is found then depends on the questions that are answered together.
    const sharesPaths = block.base && options.path ? "it asks for paths on one shared board" : undefined;
    this.unsplittable = obstacle ? `it is ${obstacle}` : sharesPaths;
    this.body = { start: input.start + top.start.offset, seen: top.text.head.length + 1 };
    this.notices = top.notices;
    this.given = this.body.start;
    this.blocks = this.read(top.text.chunks, "end", this.notices);
  }

  /** Reads another copy of the batch's start, from an offset before its first scenario. Nothing may have been read. */
  restart(source: ByteSource, offset: number, ending: Ending): void {
    this.given = offset;
    this.blocks = this.read(source, ending, this.notices);
  }

  /** Drops what it has in hand, and reads the text from a cut on. */
  jump(cut: Cut, source: ByteSource, ending: Ending): void {
    this.block.clear(false);
    (this.reader as ShardReader).jump({ ...cut, offset: cut.offset - this.body.start });
    this.given = cut.offset;
    this.isRefused = false;
    this.blocks = this.read(source, ending, []);
  }

  /** The place before a row of the block, or after its last, given the scenarios before that. None if unsplittable. */
  cut(row: number, scenarios: number): Cut | undefined {
    const { block, reader } = this;
    if (this.unsplittable || (this.isRefused && row === block.count)) return undefined;
    const { offset, line } = row < block.count ? block.positionOf(row) : (reader as ShardReader).position();
    return { offset: this.body.start + offset, line, scenarios };
  }

  /** The offset in the stored file up to which text has gone to the reader; for packed text, been taken. */
  offset(): number {
    return this.transformed ? this.input.taken() : this.given;
  }

  topUntil(shardsFrom: number): TopPlace {
    const { format, input, body } = this;
    return { format, start: input.start, end: Math.max(shardsFrom, body.start + body.seen), shardsFrom };
  }

  /** Lets go of the source and the kernel. Call it however the reading ends. */
  close(): Promise<void> {
    returnKernel(this.block.kernel);
    return this.input.close();
  }

  private async *read(source: ByteSource, ending: Ending, notices: Problem[]): AsyncIterable<boolean> {
    try {
      for (const isReady of this.addNotices(notices)) yield isReady;
      for await (const chunk of source) for (const isReady of this.readChunk(chunk)) yield isReady;
      for (const isReady of this.readEnd(ending)) yield isReady;
    } catch (error) {
      this.isRefused = error instanceof InvalidBatchError;
      // What was read is answered, so that what a terminal shows does not depend on where the input was cut.
      if (this.isRefused) yield true;
      throw error;
    }
    this.findTop();
    yield true;
  }

  private *addNotices(notices: Problem[]): Iterable<boolean> {
    const { block, options } = this;
    for (const warning of notices) addEntry({ block, options }, { kind: "notice", warning });
    if (block.isFull) yield* this.pause();
  }

  private *readChunk(chunk: Uint8Array): Iterable<boolean> {
    const ofBoard = Math.min(Math.max(this.body.start - this.given, 0), chunk.length);
    this.given += ofBoard;
    for (const bytes of inChunks(chunk.subarray(ofBoard), CHUNK_BYTES)) {
      this.given += bytes.length;
      for (const _ of this.reader.read(bytes)) yield* this.pause();
      yield* this.pause();
    }
  }

  private *readEnd(ending: Ending): Iterable<boolean> {
    const { reader } = this;
    const last = ending === "end" ? reader.end() : (reader as ShardReader).endShard(ending === "cut");
    for (const _ of last) yield* this.pause();
  }

  private *pause(): Iterable<boolean> {
    const { block } = this;
    this.findTop();
    const isReady = !(gainsFromMore(block, this.options) && block.extend());
    yield isReady;
    if (isReady) block.clear();
  }

  /** It ends with the first scenario that is sound, from which a reader may learn something of the others. */
  private findTop(): void {
    const { block } = this;
    if (this.top || this.unsplittable) return;
    for (let row = 0; row < block.count && !this.top; row++) {
      const isLast = !block.details.get(row)?.error || ++this.failures === MOST_FAILURES_IN_TOP;
      if (isLast) this.top = this.topUntil((this.cut(row + 1, 0) as Cut).offset);
    }
  }
}
