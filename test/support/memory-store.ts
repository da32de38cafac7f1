import { createHash } from "node:crypto";
import { ConditionError, type ObjectInfo, type Store, type WriteOptions } from "../../lib/stores/store.ts";

export type Objects = Map<string, ObjectInfo & { bytes: Buffer }>;

export interface Call {
  method: "head" | "get" | "put" | "delete" | "list";
  key: string;
}

/** Stands between a store and each of its calls. It may delay the call, fail it, or fail after making it. */
export type Gate = <Result>(call: Call, perform: () => Result) => Promise<Result>;

export const openGate: Gate = async (_call, perform) => perform();

/** Each bucket's multipart uploads, by their names. */
const UPLOADS = new WeakMap<Objects, ({ options: WriteOptions; began: number; parts: Buffer[] } | undefined)[]>();

/** A bucket with S3's awkward clock: times are whole seconds, and an upload's is when it began. */
export function memoryStore(objects: Objects, now: () => number, gate: Gate = openGate): Store {
  const uploads = UPLOADS.get(objects) ?? [];
  UPLOADS.set(objects, uploads);

  function write(key: string, bytes: Buffer, { metadata = {}, contentType }: WriteOptions, time: number) {
    const etag = createHash("md5").update(bytes).digest("hex");
    const lastModified = new Date(time - (time % 1000));
    objects.set(key, { key, bytes, etag, size: bytes.length, lastModified, metadata, contentType });
    return { etag };
  }

  return {
    head: (key) => gate({ method: "head", key }, () => objects.get(key)),

    get: (key, { ifMatch, range } = {}) =>
      gate({ method: "get", key }, () => {
        const object = objects.get(key);
        if (!object) return undefined;
        if (ifMatch && ifMatch !== object.etag) throw new ConditionError(key);
        const body = (async function* () {
          yield object.bytes.subarray(range?.start, range?.end);
        })();
        return { ...object, body, close() {} };
      }),

    put: (key, body, options = {}) =>
      gate({ method: "put", key }, () => {
        const etag = objects.get(key)?.etag;
        if ((options.ifAbsent && etag) || (options.ifMatch && options.ifMatch !== etag)) throw new ConditionError(key);
        return write(key, Buffer.from(body), options, now());
      }),

    upload(key, options = {}) {
      const began = now();
      const chunks: Buffer[] = [];
      return {
        write: async (bytes) => void chunks.push(Buffer.from(bytes)),
        append: (source) =>
          gate({ method: "get", key: source.key }, () => {
            const object = objects.get(source.key);
            if (!object) throw new Error(`${source.key} is gone`);
            chunks.push(object.bytes);
          }),
        complete: () => gate({ method: "put", key }, () => write(key, Buffer.concat(chunks), options, began)),
        abort: async () => {},
      };
    },

    parts: {
      smallestBytes: 4,
      begin: (key, options) =>
        gate(
          { method: "put", key: `${key}?uploads` },
          () => `${uploads.push({ options, began: now(), parts: [] }) - 1}`,
        ),
      put: (key, upload, number, slices) =>
        gate({ method: "put", key: `${key}?part` }, () => {
          const sources = slices.map(({ key, start, end }) => objects.get(key)?.bytes.subarray(start, end));
          const parts = uploads[Number(upload)]?.parts;
          if (!parts || sources.includes(undefined)) throw new Error(`part ${number} has lost its upload or a source`);
          parts[number - 1] = Buffer.concat(sources as Buffer[]);
        }),
      open: (key, upload, count) =>
        gate({ method: "list", key }, () => {
          const found = uploads[Number(upload)];
          if (found?.parts.filter(Boolean).length !== count) return undefined;
          const complete = () => {
            if (!uploads[Number(upload)]) throw new Error("the upload is gone");
            uploads[Number(upload)] = undefined;
            return write(key, Buffer.concat(found.parts), found.options, found.began);
          };
          return { complete: () => gate({ method: "put", key }, complete) };
        }),
      async abort(_key, upload) {
        uploads[Number(upload)] = undefined;
      },
    },

    delete: (key, { ifMatch } = {}) =>
      gate({ method: "delete", key }, () => {
        if (ifMatch && (objects.get(key)?.etag ?? ifMatch) !== ifMatch) throw new ConditionError(key);
        objects.delete(key);
      }),

    async deleteAll(keys) {
      const outcomes = await Promise.allSettled(keys.map((key) => this.delete(key)));
      for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    },

    ping: () => gate({ method: "list", key: "" }, () => {}),

    list: ({ prefix = "", after = "", limit = 1000 } = {}) =>
      gate({ method: "list", key: prefix }, () => {
        const found = [...objects.values()]
          .filter(({ key }) => key.startsWith(prefix))
          .map((object) => ({ object, order: Buffer.from(object.key) }))
          .filter(({ order }) => order.compare(Buffer.from(after)) > 0)
          .sort((a, b) => a.order.compare(b.order));
        return { objects: found.slice(0, limit).map(({ object }) => object), more: found.length > limit };
      }),
  };
}
