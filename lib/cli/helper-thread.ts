// A helper of `solve` on a worker thread, with both of its ends.
import type { MessagePort } from "node:worker_threads";
import type { Helper, Listener } from "../batch/threads/crew.ts";
import { helperHere, type News } from "../batch/threads/helper.ts";
import type { ReadAt } from "../batch/threads/worker.ts";
import { answerSink } from "./answer-sink.ts";
import { early } from "./command.ts";
import { ClosedPipe, type Descriptor, FileError, readerOf, writeTo } from "./files.ts";
import type { ProgressLine } from "./progress.ts";
import { startHelperThread } from "./threads.ts";

/** What a helper has in common with the first thread. */
export interface Files {
  input: Descriptor | undefined;
  output: Descriptor;
  isInTheWay: ProgressLine["isInTheWay"];
}

type Message = { news: News } | { closed: string } | { failed: string };

export function run(port: MessagePort): void {
  port.once("message", (files: Files) => takeOrders(port, files));
}

function takeOrders(port: MessagePort, { input, output, isInTheWay }: Files): void {
  const post = (message: Message): void => port.postMessage(message);
  const obey = helperHere({
    readAt: (input && readerOf(input)) as ReadAt,
    write: answerSink(
      (answers) => writeTo(output, answers),
      isInTheWay,
      ({ message }) => post({ closed: message }),
    ),
    tell: (news) => post({ news }),
  });
  // Any other rejection ends the thread, and the other end hears why.
  port.on("message", (order) =>
    obey(order).catch((error) =>
      error instanceof FileError ? post({ failed: error.message }) : Promise.reject(error),
    ),
  );
}

export function startHelper(files: Files, listener: Listener, onClosed: (error: ClosedPipe) => void): Helper {
  // One that has ended already is passed over.
  const worker = early.thread && early.thread.threadId > 0 ? early.thread : startHelperThread();
  early.thread = undefined;
  worker.ref();
  worker.postMessage(files);
  const bury = (cause: string): void =>
    listener.fail(new Error(`a thread has died: ${cause}. With --jobs 1 none is started, and less memory is needed`));
  worker.on("message", (message: Message) => {
    if ("news" in message) listener.tell(message.news);
    else if ("closed" in message) onClosed(new ClosedPipe(message.closed));
    else listener.fail(new FileError(message.failed));
  });
  worker.on("error", (error) => bury(error.message));
  worker.on("exit", (status) => bury(`it ended with status ${status}`));
  return { order: (order) => worker.postMessage(order), stop: async () => void (await worker.terminate()) };
}
