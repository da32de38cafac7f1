import { createHash } from "node:crypto";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { openFolderBuckets } from "../../lib/stores/folder/folder-store.ts";
import { ConditionError, type Store } from "../../lib/stores/store.ts";
import { scratchFolder } from "../support/entry-points.ts";
import { lacksMinio, type Minio, startMinio } from "../support/minio.ts";
import { readText } from "../support/service.ts";

const bytes = (text) => Buffer.from(text);
const keysOf = (page) => page.objects.map(({ key }) => key);

function contract(open: () => Promise<Store>) {
  let store: Store;
  beforeEach(async () => {
    store = await open();
  });

  test("a missing object is undefined, and deleting it succeeds", async () => {
    expect(await store.head("a")).toBeUndefined();
    expect(await store.get("a")).toBeUndefined();
    await store.delete("a");
    expect(await store.list()).toEqual({ objects: [], more: false });
  });

  test("an object comes back with its bytes, MD5, time, metadata and type", async () => {
    const { etag } = await store.put("a", bytes("hello"), { metadata: { Path: "true" }, contentType: "text/csv" });
    expect(etag).toBe(createHash("md5").update("hello").digest("hex"));
    const info = await store.head("a");
    expect(info).toMatchObject({ key: "a", etag, size: 5, contentType: "text/csv" });
    expect(info.metadata).toEqual({ path: "true" });
    expect(Math.abs(info.lastModified.getTime() - Date.now())).toBeLessThan(60_000);
    const object = await store.get("a");
    object.close();
    expect(object).toMatchObject(info);
    expect(await readText(store, "a")).toBe("hello");
  });

  test("an empty object is an object", async () => {
    await store.put("put", bytes(""));
    await store.upload("uploaded").complete();
    expect([await readText(store, "put"), await readText(store, "uploaded")]).toEqual(["", ""]);
  });

  test("a new upload keeps nothing of the old, even with the same bytes", async () => {
    await store.put("a", bytes("same"), { metadata: { path: "true" } });
    await store.put("a", bytes("same"), { metadata: { count: "true" } });
    expect((await store.head("a")).metadata).toEqual({ count: "true" });
    await store.delete("a");
    expect(await store.head("a")).toBeUndefined();
  });

  test.each(["week 1/a b.in", "a+b", "100%.in", "a%20b", "象棋/马.in", "a?b#c&d", "back\\slash", ".hidden", "😀"])(
    "the key %j is kept as it is",
    async (key) => {
      await store.put(key, bytes(key));
      expect(await readText(store, key)).toBe(key);
      expect(keysOf(await store.list())).toEqual([key]);
    },
  );

  test("a range is a part of the bytes, with the size of the whole", async () => {
    await store.put("a", bytes("0123456789"));
    expect(await readText(store, "a", { range: { start: 2, end: 5 } })).toBe("234");
    expect(await readText(store, "a", { range: { start: 8, end: 50 } })).toBe("89");
    const object = await store.get("a", { range: { start: 2, end: 5 } });
    object.close();
    expect(object.size).toBe(10);
  });

  test("a read with ifMatch gives that version or nothing", async () => {
    const { etag } = await store.put("a", bytes("one"));
    expect(await readText(store, "a", { ifMatch: etag })).toBe("one");
    await store.put("a", bytes("two"));
    await expect(store.get("a", { ifMatch: etag })).rejects.toThrow(ConditionError);
  });

  test("a write whose condition does not hold changes nothing", async () => {
    const first = await store.put("a", bytes("one"), { ifAbsent: true });
    await expect(store.put("a", bytes("x"), { ifAbsent: true })).rejects.toThrow(ConditionError);
    await store.put("a", bytes("two"), { ifMatch: first.etag });
    await expect(store.put("a", bytes("x"), { ifMatch: first.etag })).rejects.toThrow(ConditionError);
    expect(await readText(store, "a")).toBe("two");
    expect(keysOf(await store.list())).toEqual(["a"]);
  });

  test("a delete whose condition holds removes the object", async () => {
    const { etag } = await store.put("a", bytes("one"));
    for (const _ of ["once", "again"]) await store.delete("a", { ifMatch: etag });
    expect(await store.head("a")).toBeUndefined();
  });

  test("many are deleted at once, whether they are there or not, and no others", async () => {
    for (const key of ["a", "b & <c>", "kept", "z"]) await store.put(key, bytes(key));
    await store.deleteAll([]);
    await store.deleteAll(["a", "b & <c>", ...Array.from({ length: 1000 }, (_, index) => `gone/${index}`), "z"]);
    expect(keysOf(await store.list())).toEqual(["kept"]);
  });

  test("of racing conditional writes one wins", async () => {
    const racers = ["0", "1", "2", "3"].map((text) => store.put("a", bytes(text), { ifAbsent: true }).then(() => text));
    const winners = (await Promise.allSettled(racers)).filter(({ status }) => status === "fulfilled");
    expect(winners).toEqual([{ status: "fulfilled", value: await readText(store, "a") }]);
  });

  test("an upload is not seen before it is complete, and may reuse its buffer", async () => {
    await store.put("a", bytes("old"));
    const upload = store.upload("a", { metadata: { job: "j" } });
    const buffer = Buffer.alloc(3 * 2 ** 20);
    for (const letter of "abcd") await upload.write(buffer.fill(letter));
    expect(await readText(store, "a")).toBe("old");
    const { etag } = await upload.complete();
    await upload.abort();
    expect(await store.head("a")).toMatchObject({ etag, metadata: { job: "j" } });
    expect((await readText(store, "a")) === [..."abcd"].map((letter) => letter.repeat(buffer.length)).join("")).toBe(
      true,
    );
  });

  test("an aborted upload leaves nothing", async () => {
    const upload = store.upload("a");
    await upload.write(Buffer.alloc(9 * 2 ** 20));
    await upload.abort();
    expect(keysOf(await store.list())).toEqual([]);
  });

  test("an upload appends other objects, small and large", async () => {
    const large = "L".repeat(6 * 2 ** 20);
    await store.put("large 1", bytes(large));
    await store.put("small", bytes("small"));
    const upload = store.upload("joined");
    await upload.append({ key: "large 1", size: large.length });
    await upload.write(bytes("-"));
    await upload.append({ key: "small", size: 5 });
    await upload.complete();
    expect((await readText(store, "joined")) === `${large}-small`).toBe(true);
  });

  test("a listing is in the order of UTF-8 bytes, by prefix and in pages", async () => {
    const keys = ["a-b", "a/b", "a/c/d", "a0", "b", "～", "😀"];
    for (const key of keys.toReversed()) await store.put(key, bytes(key));
    expect(keysOf(await store.list())).toEqual(keys);
    expect(keysOf(await store.list({ prefix: "a/" }))).toEqual(["a/b", "a/c/d"]);
    expect(keysOf(await store.list({ prefix: "a" }))).toEqual(keys.slice(0, 4));
    const first = await store.list({ limit: 3 });
    expect([keysOf(first), first.more]).toEqual([keys.slice(0, 3), true]);
    const rest = await store.list({ after: keys[2], limit: 5 });
    expect([keysOf(rest), rest.more]).toEqual([keys.slice(3), false]);
    expect(first.objects[0]).toMatchObject({ size: 3, etag: (await store.head("a-b")).etag });
  });
}

describe("the folder store", () => contract(async () => openFolderBuckets(scratchFolder()).input));

describe.skipIf(lacksMinio("the store contract on S3"))("the S3 store", () => {
  let minio: Minio;
  beforeAll(async () => {
    minio = await startMinio();
  });
  afterAll(() => minio.stop());
  contract(async () => (await minio.createBuckets()).input);
});
