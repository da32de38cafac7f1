// The server with the built bundle's threads.
import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { Worker } from "node:worker_threads";
import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { THREAD_FLAG } from "../../lib/cli/command.ts";
import { answer } from "../support/batch.ts";
import { floods, INVALID, mixedBatch, SMALL, SMALL_ANSWERS } from "../support/batches.ts";
import { eventually } from "../support/entry-points.ts";
import { serveHere } from "../support/server.ts";
import { slowTest } from "../support/slow.ts";

const LONG = floods(10_000);

async function serveOnThreads(settings = {}) {
  const workers = [];
  const start = () => workers[workers.push(new Worker("./dist/cli.cjs", { argv: ["serve", THREAD_FLAG] })) - 1];
  const server = await serveHere({ threads: { count: 1, start }, ...settings });
  const report = async (name) => (await fetch(`${server.url}/batches/${name}`)).json();
  const running = (name) => eventually(async () => expect(await report(name)).toHaveProperty("bytesDone"));
  return { ...server, workers, report, running };
}

/** Sends the start of a body, and never the rest. */
function stall(url) {
  const stalled = request(url, { method: "POST", headers: { "Content-Length": 1000 } }).on("error", () => {});
  stalled.write("{");
  return once(stalled, "response").then(([response]) => json(response).finally(() => stalled.destroy()));
}

test("threads give what the server's own thread gives", async () => {
  const [threaded, plain] = [await serveOnThreads(), await serveHere()];
  const batch = mixedBatch("jsonl", 1500, 1);
  for (const [target, body] of [
    ["/solve?output=csv&path", gzipSync(batch)],
    ["/solve", INVALID],
    ["/solve?ouptut=csv", SMALL],
    ["/map?output=svg", '{"board": 8, "from": [0, 0]}'],
  ]) {
    const [one, other] = await Promise.all(
      [threaded, plain].map(async ({ post }) => {
        const response = await post(target, body);
        return {
          status: response.status,
          ...Object.fromEntries(response.headers),
          date: 0,
          body: await response.text(),
        };
      }),
    );
    expect(one).toEqual(other);
  }
  const {
    text,
    summary: { output: _, ...counts },
  } = await answer(batch, { output: "csv" });
  expect(await (await threaded.post("/batches?name=a&output=csv&wait=20", batch)).json()).toMatchObject(counts);
  await threaded.answered("a", text);
  expect(threaded.workers).toHaveLength(2);
});

test("long jobs hold up no request or small batch, and stop when they are replaced or deleted", async () => {
  const { url, post, answered, report, running, jobs } = await serveOnThreads({ sweepMilliseconds: 50 });
  for (const name of ["a", "b"]) await post(`/batches?name=${name}&wait=0`, LONG);
  await Promise.all([running("a"), running("b")]);
  expect(await (await post("/solve", SMALL)).text()).toBe(SMALL_ANSWERS);
  for (const name of ["small", "scheduled/small"]) await post(`/batches?name=${name}&wait=20`, SMALL);
  await answered("scheduled/small", SMALL_ANSWERS);
  expect((await report("a")).status).toBe("pending");

  expect((await fetch(`${url}/batches/b`, { method: "DELETE" })).status).toBe(204);
  // A name has one job at a time, so these are answered only once the long ones have stopped.
  for (const name of ["a", "b"]) {
    expect(await (await post(`/batches?name=${name}&wait=20`, SMALL)).json()).toMatchObject({ scenarios: 3 });
  }
  await eventually(() => expect(jobs()).toEqual(["small done", "scheduled/small done", "a done", "b done"]));
});

test("a thread that dies is named as the cause, and another takes its place", async () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  const server = await serveOnThreads();
  const { url, post, workers, running, answered } = server;
  const started = vi.spyOn(workers[0], "postMessage");
  const problem = stall(`${url}/solve`);
  await post("/batches?name=a&wait=0", LONG);
  await Promise.all([running("a"), eventually(() => expect(started).toHaveBeenCalled())]);
  await Promise.all(workers.map((worker) => worker.terminate()));
  const cause = expect.stringContaining("the solver's thread has died");
  expect(await problem).toMatchObject({ status: 500, detail: cause });
  expect(logged).toHaveBeenCalledWith(cause);
  await eventually(() => expect(server.logged).toMatchObject([{ name: "a", error: { message: cause } }]));

  expect(await (await post("/solve", SMALL)).text()).toBe(SMALL_ANSWERS);
  await post("/batches?name=a", SMALL);
  await answered("a", SMALL_ANSWERS);
});

slowTest("at the deadline, a slow sender is told 408 and slow work 413", async () => {
  const { url, post } = await serveOnThreads({ solveMilliseconds: 700 });
  for (const problem of await Promise.all([stall(`${url}/solve`), stall(`${url}/map`)])) {
    expect(problem).toMatchObject({ status: 408, detail: expect.stringContaining("sent too slowly") });
  }
  expect((await post("/solve", LONG)).status).toBe(413);
});
