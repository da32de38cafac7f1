import type { AnswerBlock, QuestionBlock } from "../model/block.ts";
import { FROM_ROW, SOURCE_START, TO_ROW } from "../model/kernel/columns.ts";
import type { OutputName } from "../model/options.ts";
import type { Kernel } from "../wasm/instance.ts";
import { Slot, STEP_BYTES, STEP_TEXT_BYTES } from "./kernel/slots.ts";
import type { Template, Writer, WriterContext } from "./writer.ts";
import { WRITERS } from "./writers.ts";

/** The exports of kernel/index.ts. */
interface Calls {
  prepareShortNumbers(): void;
  beginAnswers(origin: number, byName: boolean, ...signs: number[]): void;
  addTemplate(steps: number): number;
  writeRows(first: number, end: number, answers: number, thousands: number, units: number, limit: number): number;
  outputAddress(): number;
  outputBytes(): number;
  outputRoom(bytes: number): number;
  setOutputBytes(bytes: number): void;
}

/** Answers are gathered up to here, so that they are written in few calls and from the second-level cache. */
export const FLUSH_BYTES = 256 * 1024;
const encoder = new TextEncoder();

class Digits {
  constructor(kernel: Kernel) {
    kernel.calls<Calls>().prepareShortNumbers();
  }
}

/** Turns blocks of answers into the bytes of an answer file: in the kernel, but for rows with details. */
export class AnswerWriter {
  /** It is full with so many. */
  flushBytes = FLUSH_BYTES;
  private readonly kernel: Kernel;
  private readonly call: Calls;
  private readonly context: WriterContext;
  private readonly writer: Writer;
  private knownPieces = 0;
  /** What is left of the row that filled it. */
  private unwritten: Iterator<string> | undefined;

  constructor(kernel: Kernel, output: OutputName, context: WriterContext) {
    this.kernel = kernel;
    this.call = kernel.calls<Calls>();
    this.context = context;
    this.writer = WRITERS[output](context);
    kernel.owner(Digits);
    const { origin, byName } = context.notation;
    const { open, between, close, separator, quote } = this.writer.squares;
    const signs = byName ? [quote, "", quote, separator] : [open, between, close, separator];
    this.call.beginAnswers(origin, byName, ...signs.map((sign) => sign.charCodeAt(0) || 0));
  }

  get isFull(): boolean {
    return this.call.outputBytes() >= this.flushBytes;
  }

  writeHeader(): void {
    this.writeText(this.writer.header);
  }

  writeFooter(): void {
    this.writeText(this.writer.footer);
  }

  /** Writes rows until it is full, and returns the first that it did not finish. `number` is that of the first's scenario. */
  write({ questions, first, end }: AnswerBlock, number: number): number {
    this.learnPieces(questions);
    let row = first;
    while (row < end && !this.isFull) {
      const next = this.unwritten ? row : this.writeFast(questions, row, end, number + row - first);
      row = next > row ? next : row + Number(this.writeCarefully(questions, row, number + row - first));
    }
    return row;
  }

  /** Takes what has been written. The bytes last until the kernel next reads, solves or writes. */
  take(): Uint8Array {
    const start = this.call.outputAddress() >>> 0;
    const bytes = this.kernel.bytes.subarray(start, start + this.call.outputBytes());
    this.call.setOutputBytes(0);
    return bytes;
  }

  private writeFast(block: QuestionBlock, row: number, end: number, number: number): number {
    if (number === 1) return row;
    return this.call.writeRows(
      row,
      end,
      block.answersPerRow,
      Math.floor(number / 1000),
      number % 1000,
      this.flushBytes,
    );
  }

  /** Returns whether it came to the end of the row. */
  private writeCarefully(block: QuestionBlock, row: number, number: number): boolean {
    this.unwritten ??= this.format(block, row, number)[Symbol.iterator]();
    while (!this.isFull) {
      const { done, value } = this.unwritten.next();
      if (done) {
        this.unwritten = undefined;
        return true;
      }
      this.writeText(value);
    }
    return false;
  }

  private format(block: QuestionBlock, row: number, number: number): Iterable<string> {
    const { notation } = this.context;
    const {
      error,
      question,
      byName,
      warnings = [],
      source = block.textOf(SOURCE_START, row),
    } = block.details.get(row) ?? {};
    const id = block.idOf(row);
    if (error) return [this.writer.failed({ number, id, source }, error)];
    const answers = block.answersPerRow === 1 ? [0] : [0, 1];
    return this.writer.answered({
      number,
      id,
      source,
      from: question?.from ?? [block.squareOf(FROM_ROW, row)],
      to: question?.to ?? [block.squareOf(TO_ROW, row)],
      notation: byName ? { ...notation, byName } : notation,
      pieces: answers.map((answer) => block.pieceOf(row, answer)),
      solutions: answers.map((answer) => block.solutionOf(row, answer, this.context.options.path === true)),
      warnings,
    });
  }

  private writeText(text: string): void {
    const address = this.call.outputRoom(3 * text.length) >>> 0;
    const { written } = encoder.encodeInto(text, this.kernel.bytes.subarray(address, address + 3 * text.length));
    this.call.setOutputBytes(this.call.outputBytes() + written);
  }

  private learnPieces({ pieces, answersPerRow }: QuestionBlock): void {
    for (; this.knownPieces < pieces.length; this.knownPieces++) {
      const isLast = this.knownPieces >= answersPerRow - 1;
      for (const hasRoute of [true, false]) {
        const steps = stepsOf(this.writer.template(pieces[this.knownPieces], hasRoute, isLast));
        const address = this.call.addTemplate(steps.length / STEP_BYTES) >>> 0;
        this.kernel.bytes.set(steps, address);
      }
    }
  }
}

/** A template as the kernel takes it: each step is a short text and the slot after it. */
function stepsOf(template: Template): number[] {
  const steps: number[] = [];
  let text: number[] = [];
  const addStep = (slot: Slot): void => {
    const step = new Uint8Array(STEP_BYTES);
    step.set(text.slice(0, STEP_TEXT_BYTES));
    step.set([Math.min(text.length, STEP_TEXT_BYTES), slot], STEP_TEXT_BYTES);
    steps.push(...step);
    text = text.slice(STEP_TEXT_BYTES);
  };
  for (const item of [...template, Slot.End]) {
    if (typeof item === "string") text.push(...encoder.encode(item));
    while (text.length > STEP_TEXT_BYTES) addStep(Slot.Nothing);
    if (typeof item !== "string") addStep(item);
  }
  return steps;
}
