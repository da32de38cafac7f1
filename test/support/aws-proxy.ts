import { once } from "node:events";
import { Agent, createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export interface AwsCall {
  /** The caller's `AWS_SDK_UA_APP_ID`. */
  caller: string;
  method: string;
  /** What IAM must allow. A copy needs two things. */
  needs: { action: string; resource: string }[];
  action: string;
  /** For S3. */
  key?: string;
  query: URLSearchParams;
  body: Buffer;
  /** Of the response, once S3 has given it. */
  sentBytes?: number;
}

/**
 * `stall` and `cut` send half of the body and then nothing, or hang up. `lose` makes the call and loses its response.
 * A status is sent in place of making the call.
 */
export type Failure = "stall" | "cut" | "lose" | { status: number; code: string };

export interface AwsProxy {
  endpoint: string;
  calls: AwsCall[];
  /** Sees each call first. It may also just wait, to hold the call back. */
  intercept(call: AwsCall): Failure | undefined | Promise<Failure | undefined>;
  /** Responses that the caller has neither read nor hung up on. */
  openResponses: number;
  stop(): Promise<void>;
}

/** One loopback endpoint that passes S3 calls on to a real server, and accepts those to Lambda and Step Functions. */
export async function startAwsProxy(s3Endpoint: string, lambdaArnPrefix = ""): Promise<AwsProxy> {
  const agent = new Agent({ keepAlive: true });

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    proxy.openResponses++;
    response.on("close", () => proxy.openResponses--);
    const call = describe(incoming, await buffer(incoming), lambdaArnPrefix);
    proxy.calls.push(call);
    const failure = await proxy.intercept(call);
    if (typeof failure === "object") {
      response.writeHead(failure.status, { "x-amzn-errortype": failure.code });
      response.end(
        call.key === undefined ? "{}" : `<Error><Code>${failure.code}</Code><Message>injected</Message></Error>`,
      );
      return;
    }
    if (call.key === undefined) return void response.end("{}");

    const { expect: _, ...headers } = incoming.headers;
    const forwarded = request(s3Endpoint, { path: incoming.url, method: incoming.method, headers, agent });
    const [reply] = (await once(forwarded.end(call.body), "response")) as [IncomingMessage];
    const body = await buffer(reply);
    call.sentBytes = body.length;
    if (failure === "lose") return void response.destroy();
    response.writeHead(reply.statusCode ?? 502, reply.headers);
    if (!failure) response.end(body);
    else response.write(body.subarray(0, body.length / 2), () => failure === "cut" && response.destroy());
  }

  const server = createServer((incoming, response) => serve(incoming, response).catch(() => response.destroy()));
  // Closing an idle connection can race with its next request, which would be a failure that no test asked for.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const proxy: AwsProxy = {
    endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls: [],
    intercept: () => undefined,
    openResponses: 0,
    async stop() {
      agent.destroy();
      server.close().closeAllConnections();
    },
  };
  return proxy;
}

function describe({ url = "", method = "", headers }: IncomingMessage, body: Buffer, lambdaArnPrefix: string): AwsCall {
  const [path, search] = url.split("?");
  const query = new URLSearchParams(search);
  const caller = /app\/(\S+)/.exec(headers["user-agent"] ?? "")?.[1] ?? "";
  const call = (action: string, resource: string, key?: string): AwsCall => {
    return { caller, method, action, needs: [{ action, resource }], key, query, body };
  };
  const target = headers["x-amz-target"]?.toString().split(".")[1];
  if (target) return call(`states:${target}`, JSON.parse(body.toString()).stateMachineArn);
  const invoked = /^\/2015-03-31\/functions\/(.+)\/invocations$/.exec(path)?.[1];
  if (invoked) return call("lambda:InvokeFunction", lambdaArnPrefix + invoked);

  const [, bucket, ...segments] = decodeURIComponent(path).split("/");
  const key = segments.join("/");
  if (query.has("list-type")) return call("s3:ListBucket", `arn:aws:s3:::${bucket}`, key);
  if (query.has("delete")) {
    const needs = Array.from(body.toString().matchAll(/<Key>(.*?)<\/Key>/g), ([, deleted]) => ({
      action: "s3:DeleteObject",
      resource: `arn:aws:s3:::${bucket}/${deleted}`,
    }));
    return { ...call("s3:DeleteObject", "", key), needs };
  }
  const removal = query.has("uploadId") ? "AbortMultipartUpload" : "DeleteObject";
  const reading = query.has("uploadId") ? "ListMultipartUploadParts" : "GetObject";
  const action = { GET: reading, HEAD: "GetObject", PUT: "PutObject", POST: "PutObject", DELETE: removal }[method];
  const s3 = call(`s3:${action}`, `arn:aws:s3:::${bucket}/${key}`, key);
  const source = headers["x-amz-copy-source"]?.toString();
  if (source) s3.needs.push({ action: "s3:GetObject", resource: `arn:aws:s3:::${decodeURIComponent(source)}` });
  // Without this, S3 would say 403 where the server here says 404.
  if (action === "GetObject") s3.needs.push({ action: "s3:ListBucket", resource: `arn:aws:s3:::${bucket}` });
  return s3;
}
