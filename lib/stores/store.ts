/** What a listing tells of an object. */
export interface ObjectEntry {
  key: string;
  /** Without quotes. */
  etag: string;
  size: number;
  lastModified: Date;
}

export interface ObjectInfo extends ObjectEntry {
  /** User metadata, with lower-case names. */
  metadata: Record<string, string>;
  contentType?: string;
}

export interface StoredObject extends ObjectInfo {
  /** Throws if the bytes end early or stop flowing, so a reader that may be slow goes through `readAhead`. */
  body: AsyncIterable<Uint8Array>;
  /** Lets go of the body, read or not. */
  close(): void;
}

export interface ReadOptions {
  ifMatch?: string;
  /** Bytes from `start` up to, not including, `end`; one at least. `size` is still the whole object's. */
  range?: { start: number; end: number };
}

export interface WriteOptions {
  metadata?: Record<string, string>;
  contentType?: string;
}

export interface PutOptions extends WriteOptions {
  /** Write over, or delete, only the object with this ETag. */
  ifMatch?: string;
  /** Write only if there is no such object. */
  ifAbsent?: boolean;
}

/** An object being written. Nobody sees any of it before `complete`, which puts all of it in place at once. */
export interface Upload {
  /** Copies the bytes before it resolves, so the caller may reuse them. */
  write(bytes: Uint8Array): Promise<void>;
  /** Appends another object of the same store, without downloading it where the store can. */
  append(source: Pick<ObjectEntry, "key" | "size">): Promise<void>;
  complete(): Promise<{ etag: string }>;
  /** Drops what was written. It never throws, and does nothing after `complete`. */
  abort(): Promise<void>;
}

/** Some bytes of an object. `size` is the whole object's. */
export interface Slice extends Pick<ObjectEntry, "key" | "size"> {
  start: number;
  end: number;
}

/** Makes an object of other objects of the same store, in parts that different processes can put side by side. */
export interface Parts {
  /** Of any part but the last. */
  readonly smallestBytes: number;
  /** Gives the name of the upload. Nobody sees any of it before it is completed. */
  begin(key: string, options: WriteOptions): Promise<string>;
  /** Parts count from 1. One that is put again replaces itself. */
  put(key: string, upload: string, number: number, slices: Slice[]): Promise<void>;
  /** Nothing unless the upload is still there, with this many parts. */
  open(key: string, upload: string, parts: number): Promise<Pick<Upload, "complete"> | undefined>;
  /** Drops the parts. It never throws, and does nothing after `complete`. */
  abort(key: string, upload: string): Promise<void>;
}

export interface ListOptions {
  prefix?: string;
  /** Only keys after this one, in the order of their UTF-8 bytes. */
  after?: string;
  /** At most 1,000, which is the default. */
  limit?: number;
}

export interface ObjectPage {
  objects: ObjectEntry[];
  more: boolean;
}

/** One bucket. A missing object is `undefined`, a lost condition is `ConditionError`, and any other error is thrown. */
export interface Store {
  head(key: string): Promise<ObjectInfo | undefined>;
  get(key: string, options?: ReadOptions): Promise<StoredObject | undefined>;
  put(key: string, body: Uint8Array, options?: PutOptions): Promise<{ etag: string }>;
  upload(key: string, options?: WriteOptions): Upload;
  /** Absent where only one process works on the store. */
  readonly parts?: Parts;
  /** Deleting what is not there succeeds. */
  delete(key: string, options?: Pick<PutOptions, "ifMatch">): Promise<void>;
  /** In no order. If it throws, some may be gone. */
  deleteAll(keys: readonly string[]): Promise<void>;
  list(options?: ListOptions): Promise<ObjectPage>;
  /** Throws if the bucket is missing or closed to us. */
  ping(): Promise<void>;
}

/** Links that let a client reach a bucket without going through the API. */
export interface Presigner {
  uploadForm(
    key: string,
    options: { metadata: Record<string, string>; maxBytes: number },
  ): Promise<{ url: string; fields: Record<string, string> }>;
  downloadUrl(key: string): Promise<string>;
}

export interface Buckets {
  input: Store;
  output: Store;
}

/** `ifMatch` or `ifAbsent` did not hold: somebody else wrote first. */
export class ConditionError extends Error {
  override name = "ConditionError";
}

/** For a promise's `catch`, where losing to another writer is no error. */
export function ifChanged<Result>(result: Result): (error: unknown) => Result {
  return (error) => {
    if (error instanceof ConditionError) return result;
    throw error;
  };
}
