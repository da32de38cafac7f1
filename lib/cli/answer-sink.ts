import { ClosedPipe } from "./files.ts";
import { makeWay, type ProgressLine } from "./progress.ts";

/** How any thread of `solve` writes answers. A reader that has gone is reported, and is no error. */
export function answerSink(
  write: (answers: Uint8Array) => void,
  isInTheWay: ProgressLine["isInTheWay"],
  onClosed: (error: ClosedPipe) => void,
): (answers: Uint8Array) => void {
  return (answers) => {
    try {
      makeWay(isInTheWay);
      write(answers);
    } catch (error) {
      if (!(error instanceof ClosedPipe)) throw error;
      onClosed(error);
    }
  };
}
