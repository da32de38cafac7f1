// Finds a place between two scenarios far more quickly than a reader could. It is a guess, which the reader then checks.
import type { Records } from "../formats/format.ts";
import { Field } from "../formats/kernel/fields.ts";
import { Kernel } from "../wasm/instance.ts";
import type { Cut } from "./types.ts";

/** The exports of kernel/index.ts. */
interface Calls {
  countedRoom(bytes: number, shift: number): number;
  beginCount(bytes: number): number;
  countNumbers(bytes: number, width: number, listedAt: number): void;
  countLines(bytes: number, hasQuotes: boolean): void;
}

const CACHE_LINE_BYTES = 64;

/** The numbers or the lines of each scenario, if all have the same. */
export function widthOf(records: Records): number | undefined {
  if (typeof records === "string") return 1;
  return records.includes(Field.Blocked) ? undefined : records.length;
}

export class Cutter {
  /** Its own, so that nothing else can move the text while a reader has it. */
  private readonly kernel = new Kernel();
  private readonly call = this.kernel.calls<Calls>();

  constructor(private readonly records: Records) {}

  /** Where to put the text that starts at a cut. It is aligned as in the file, which the system copies fastest. */
  room(bytes: number, from: Cut): Uint8Array {
    const address = this.call.countedRoom(bytes, from.offset % CACHE_LINE_BYTES) >>> 0;
    return this.kernel.bytes.subarray(address, address + bytes);
  }

  /** A cut near the end of so many bytes of it, if they hold a whole scenario. */
  lastCut(length: number, from: Cut): Cut | undefined {
    const { call, records } = this;
    const count = call.beginCount(length) >>> 2;
    if (typeof records === "string") call.countLines(length, records === "quoted lines");
    else call.countNumbers(length, widthOf(records) ?? records.length - 1, records.indexOf(Field.ObstacleCount));
    const [bytes, lines, scenarios] = this.kernel.words.subarray(count, count + 3);
    if (scenarios === 0) return undefined;
    return { offset: from.offset + bytes, line: from.line + lines, scenarios: from.scenarios + scenarios };
  }
}
