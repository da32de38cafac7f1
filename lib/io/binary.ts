import { InvalidBatchError } from "../model/errors.ts";
import { CTRL_Z, LINE_FEED, RETURN, SPACE, TAB } from "./ascii.ts";

const SIGNATURES: [start: string, cause: string][] = [
  ["PK\x03\x04", "the file is a zip archive or an .xlsx workbook, not text: unpack it, or save the sheet as CSV"],
  ["\xd0\xcf\x11\xe0", "the file is an .xls workbook or a .doc document, not text: save it as CSV or plain text"],
  ["{\\rtf", "the file is rich text (RTF): save it as plain text"],
  ["%PDF-", "the file is a PDF document, not text"],
  ["\x89PNG", "the file is binary data (a PNG picture), not text"],
  ["\xff\xd8\xff", "the file is binary data (a JPEG picture), not text"],
  ["\x1f\x8b", "the file is gzip inside gzip: pack it only once"],
  ["BZh", "the file is packed with bzip2: unpack it, or use gzip"],
  ["\xfd7zXZ", "the file is packed with xz: unpack it, or use gzip"],
  ["\x28\xb5\x2f\xfd", "the file is packed with zstd: unpack it, or use gzip"],
  ["7z\xbc\xaf", "the file is a 7z archive: unpack it, or use gzip"],
];

/** Whether a byte has no place in text. */
function isBinary(byte: number): boolean {
  return byte < SPACE && (byte < TAB || byte > RETURN) && byte !== CTRL_Z;
}

function binaryError(line: number, byte: number): InvalidBatchError {
  const hex = byte.toString(16).padStart(2, "0");
  return new InvalidBatchError(line, `the file holds binary data (the byte 0x${hex}), not text`);
}

/** Throws unless a file's first bytes are text, naming what the file is where that is known. */
export function refuseBinary(head: Uint8Array): void {
  const start = String.fromCharCode(...head.subarray(0, 8));
  const known = SIGNATURES.find(([signature]) => start.startsWith(signature));
  if (known) throw new InvalidBatchError(1, known[1]);
  let line = 1;
  for (let at = 0; at < head.length; at++) {
    const byte = head[at];
    if (byte >= SPACE) continue;
    if (isBinary(byte)) throw binaryError(line, byte);
    if (byte === LINE_FEED || (byte === RETURN && head[at + 1] !== LINE_FEED)) line++;
  }
}

/** Throws if a line that made no sense did so because it is not text. */
export function refuseBinaryLine(text: string, line: number): void {
  for (let at = 0; at < text.length; at++) {
    if (isBinary(text.charCodeAt(at))) throw binaryError(line, text.charCodeAt(at));
  }
}
