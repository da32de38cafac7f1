import { mkdirSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { opendir } from "node:fs/promises";
import {
  type Buckets,
  ConditionError,
  type ListOptions,
  type ObjectEntry,
  type ObjectInfo,
  type ObjectPage,
  type PutOptions,
  type ReadOptions,
  type Store,
  type StoredObject,
  type Upload,
} from "../store.ts";
import { writeObject } from "../write-object.ts";
import { isOutOfReach, Layout, sortedKeys } from "./layout.ts";
import { Draft, OpenFile, rememberMd5 } from "./open-file.ts";
import { readRecord, type Version, versionOf, writeRecord } from "./record.ts";

const PAGE_SIZE = 1000;

export interface FolderBuckets extends Buckets {
  input: FolderStore;
  output: FolderStore;
}

/** The two buckets as `directory/input` and `directory/output`, which are made if they are missing. */
export function openFolderBuckets(directory: string): FolderBuckets {
  return {
    input: new FolderStore(new Layout(directory, "input")),
    output: new FolderStore(new Layout(directory, "output")),
  };
}

/** Changes go one at a time, so that a condition still holds when its write lands. */
let lastChange: Promise<unknown> = Promise.resolve();

function inTurn<Result>(change: () => Result | Promise<Result>): Promise<Result> {
  const result = lastChange.then(change);
  lastChange = result.catch(() => {});
  return result;
}

/** A bucket whose objects are ordinary files. Any file in its folder is an object, however it got there. */
export class FolderStore implements Store {
  readonly layout: Layout;

  constructor(layout: Layout) {
    this.layout = layout;
  }

  async head(key: string): Promise<ObjectInfo | undefined> {
    const found = await this.open(key);
    found?.file.close();
    return found?.info;
  }

  async get(key: string, { ifMatch, range }: ReadOptions = {}): Promise<StoredObject | undefined> {
    const found = await this.open(key);
    if (!found) return undefined;
    const { file, info } = found;
    if (ifMatch !== undefined && ifMatch !== info.etag) {
      file.close();
      throw new ConditionError(`${key} has been replaced`);
    }
    async function* body(): AsyncGenerator<Uint8Array> {
      try {
        yield* file.chunks(range?.start ?? 0, Math.min(range?.end ?? info.size, info.size));
        if (file.changed()) throw new ConditionError(`${key} was changed while it was being read`);
      } finally {
        file.close();
      }
    }
    return { ...info, body: body(), close: () => file.close() };
  }

  put(key: string, body: Uint8Array, options: PutOptions = {}): Promise<{ etag: string }> {
    return writeObject(this, key, [body], options);
  }

  upload(key: string, options: PutOptions = {}): Upload {
    const draft = new Draft(this.layout.temporaryPath());
    return {
      write: (bytes) => draft.write(bytes),
      append: async (source) => {
        const object = await this.get(source.key);
        if (!object) throw new Error(`${source.key} is not there to append`);
        for await (const chunk of object.body) await draft.write(chunk);
      },
      complete: async () => {
        const etag = await draft.finish();
        await inTurn(() => this.putInPlace(key, draft.path, etag, options));
        return { etag };
      },
      abort: () => draft.discard(),
    };
  }

  delete(key: string, { ifMatch }: PutOptions = {}): Promise<void> {
    const { layout } = this;
    return inTurn(async () => {
      const old = ifMatch === undefined ? undefined : await this.head(key);
      if (old && old.etag !== ifMatch) throw new ConditionError(`${key} has been replaced`);
      for (const path of [layout.hiddenPath(key), layout.plainPath(key), layout.recordPath(key)]) {
        if (path) rmSync(path, { force: true });
      }
    });
  }

  async deleteAll(keys: readonly string[]): Promise<void> {
    for (const key of keys) await this.delete(key);
  }

  async list(options: ListOptions = {}): Promise<ObjectPage> {
    const objects: ObjectEntry[] = [];
    for (const key of await sortedKeys(this.layout, options.prefix ?? "", options.after ?? "")) {
      if (objects.length === Math.min(options.limit ?? PAGE_SIZE, PAGE_SIZE)) return { objects, more: true };
      try {
        const info = await this.head(key);
        if (info) objects.push({ key, etag: info.etag, size: info.size, lastModified: info.lastModified });
      } catch (error) {
        if (!isOutOfReach(error)) throw error;
      }
    }
    return { objects, more: false };
  }

  async ping(): Promise<void> {
    await (await opendir(this.layout.root)).close();
  }

  /** Takes the file and its record with no `await` between them, so that they are of the same moment. */
  private async open(key: string): Promise<{ file: OpenFile; info: ObjectInfo } | undefined> {
    const path = this.layout.find(key);
    if (!path) return undefined;
    const file = new OpenFile(path);
    try {
      const record = readRecord(this.layout.recordPath(key));
      const etag = await file.md5();
      const { modified = file.stats.mtimeMs, metadata = {}, contentType } = versionOf(record, file.stats, etag) ?? {};
      const lastModified = new Date(Math.round(modified));
      return { file, info: { key, etag, size: file.stats.size, lastModified, metadata, contentType } };
    } catch (error) {
      file.close();
      throw error;
    }
  }

  /** The record goes first and describes both the old file and the new, so a crash leaves one of them whole. */
  private async putInPlace(key: string, draftPath: string, etag: string, options: PutOptions): Promise<void> {
    const { layout } = this;
    const { ifAbsent, ifMatch, contentType } = options;
    const old = await this.head(key);
    if (ifAbsent && old) throw new ConditionError(`${key} is there already`);
    if (ifMatch !== undefined && ifMatch !== old?.etag) throw new ConditionError(`${key} has been replaced`);

    const names = Object.entries(options.metadata ?? {});
    const metadata = Object.fromEntries(names.map(([name, value]) => [name.toLowerCase(), value]));
    // The time is what tells two uploads of the same bytes apart.
    const modified = Math.max(Date.now(), Math.min(Number(old?.lastModified ?? 0) + 1, Date.now() + 1000));
    const versions: Version[] = [{ etag, modified, metadata, contentType }];
    const oldPath = layout.find(key);
    if (old && oldPath) {
      const { etag, metadata, contentType } = old;
      versions.push({ etag, modified: statSync(oldPath).mtimeMs, metadata, contentType });
    }

    const path = layout.prepare(key);
    utimesSync(draftPath, new Date(), new Date(modified));
    mkdirSync(layout.records, { recursive: true });
    writeRecord(layout.recordPath(key), layout.temporaryPath(), key, versions);
    renameSync(draftPath, path);
    rememberMd5(path, statSync(path), etag);
    if (oldPath && oldPath !== path) rmSync(oldPath, { force: true });
  }
}
