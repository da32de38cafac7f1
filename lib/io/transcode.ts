import { CTRL_Z } from "./ascii.ts";

/** Where Node's decoders differ from the web's. */
const CORRECTIONS: Record<string, (text: string) => string> = {
  // It lacks the syllables that Windows added, and gives a control character for their first byte.
  "euc-kr": (text) => text.replace(/[\x80-\x9f]/g, "\ufffd"),
  // It follows IBM, for which this is Ctrl-Z.
  shift_jis: (text) => text.replaceAll("\x1c", "\x1a"),
};

/**
 * Text as UTF-8, less any byte-order mark. What is no character becomes U+FFFD, which no reader takes for a digit,
 * and for which an id gets a warning.
 */
export async function* toUtf8(chunks: AsyncIterable<Uint8Array>, encoding: string): AsyncGenerator<Uint8Array> {
  // On the web the two are one decoder, but Node 20's GBK lacks the characters of four bytes.
  const decoder = new TextDecoder(encoding === "gbk" ? "gb18030" : encoding);
  const encoder = new TextEncoder();
  const correct = CORRECTIONS[encoding] ?? String;
  let length = 0;
  let lastByte = 0;
  for await (const chunk of chunks) {
    length += chunk.length;
    lastByte = chunk.at(-1) ?? lastByte;
    yield encoder.encode(correct(decoder.decode(chunk, { stream: true })));
  }
  // Windows' `copy` closes a file with a Ctrl-Z of one byte, even in UTF-16.
  if (length % 2 === 0 || lastByte !== CTRL_Z) yield encoder.encode(decoder.decode());
}
