import { NO_DEFAULTS } from "../formats/defaults.ts";
import { detectFormat } from "../formats/detect.ts";
import { fallbacksOf, loadFormat } from "../formats/format.ts";
import { readTop, type Top } from "../formats/top.ts";
import { type Decoded, decode } from "../io/decode.ts";
import { peekText } from "../io/peek.ts";
import { QuestionBlock } from "../model/block.ts";
import { InvalidBatchError } from "../model/errors.ts";
import { type BatchOptions, type FormatName, hasExtras } from "../model/options.ts";
import { borrowKernel } from "../wasm/instance.ts";
import { refuseUnknownOrigin } from "./origin.ts";
import { type Ending, OpenBatch } from "./reading.ts";
import type { ByteSource, Cut, TopText } from "./types.ts";

export type { OpenBatch };

const NEEDS_LAYOUT = 'numbers after a board need the layout option, such as "from_row from_col to_row to_col"';

export interface Opening {
  /** Stands between the decoder and the reader. */
  through?(decoded: Decoded): AsyncIterable<Uint8Array>;
  /** Set when the source is text that has been decoded already, and starts at this offset. */
  start?: number;
  isForMap?: boolean;
}

/** Throws `InvalidBatchError` if the format cannot be told. */
export async function openBatch(source: ByteSource, options: BatchOptions, opening: Opening = {}): Promise<OpenBatch> {
  let taken = 0;
  async function* counting(): AsyncIterable<Uint8Array> {
    for await (const chunk of source) {
      taken += chunk.length;
      yield chunk;
    }
  }
  const decoded: Decoded =
    opening.start === undefined
      ? await decode(counting(), options.encoding)
      : { chunks: counting(), skipped: opening.start };
  const { chunks, skipped, transformed } = decoded;

  const text = await peekText(opening.through?.(decoded) ?? chunks);
  try {
    const top = await readTop(text, options);
    const format = formatOf(top, options);
    const { defaultOutput, takesBoard, open } = await loadFormat(format);
    const fallbacks = fallbacksOf(top.defaults, options);
    refuseMismatch(top, options, format, takesBoard);
    if (format === "classic" && options.origin === undefined) refuseUnknownOrigin(top.text, fallbacks.piece);
    const output = options.output ?? (defaultOutput === "text" && hasExtras(options) ? "jsonl" : defaultOutput);
    const block = borrowKernel().owner(QuestionBlock);
    const { isForMap } = opening;
    const reader = open({ ...fallbacks, options, isForMap, text: top.text, block, firstLine: top.start.line });
    const input = { start: skipped, transformed, taken: () => taken, close: text.close };
    return new OpenBatch(format, output, reader, block, options, top, input);
  } catch (error) {
    await text.close();
    throw error;
  }
}

/** Opens a batch on a copy of its top, and reads that, so that it is ready to jump. */
export async function openTop(top: TopText, options: BatchOptions): Promise<OpenBatch> {
  const batch = await openOn(top, options);
  batch.restart([top.text.subarray(0, top.shardsFrom - top.start)], top.start, "cut");
  for await (const _ of batch.blocks);
  return batch;
}

/** `source` has the stored bytes from the cut on. */
export async function openShard(
  source: ByteSource,
  options: BatchOptions,
  top: TopText,
  from: Cut,
  ending: Ending,
): Promise<OpenBatch> {
  const batch = await (from.offset === 0 ? openOn(top, options) : openTop(top, options));
  if (from.offset === 0) batch.restart(source, 0, ending);
  else batch.jump(from, source, ending);
  return batch;
}

function openOn({ text, start, format }: TopText, options: BatchOptions): Promise<OpenBatch> {
  return openBatch([text], { ...options, format }, { start });
}

function formatOf({ text, start, defaults }: Top, { format, layout, legend }: BatchOptions): FormatName {
  if (layout !== undefined) return "layout";
  if (format) return format;
  if (defaults === NO_DEFAULTS) return legend === undefined ? detectFormat(text.head, text.whole) : "grid";
  const glance = new TextDecoder().decode(text.head.subarray(0, 1024));
  if (text.whole && glance.trim() === "" && text.head.length <= 1024) {
    throw new InvalidBatchError(start.line, "there are no questions after the board");
  }
  if (/^[\s(]*\d+\W+\d/.test(glance) && !/[a-z]/i.test(glance)) throw new InvalidBatchError(start.line, NEEDS_LAYOUT);
  return detectFormat(text.head, text.whole, start.line);
}

function refuseMismatch({ defaults, start }: Top, options: BatchOptions, format: FormatName, takesBoard = false): void {
  if (defaults !== NO_DEFAULTS && !takesBoard) {
    throw new InvalidBatchError(
      start.line,
      format === "grid" ? "a drawing cannot follow a board: it is one itself" : NEEDS_LAYOUT,
    );
  }
  if (options.keep && format !== "csv")
    throw new InvalidBatchError(start.line, `keep needs a batch in csv, but this is ${format}`);
}
