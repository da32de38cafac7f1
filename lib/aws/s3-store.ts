import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import {
  DeleteObjectCommand,
  DeleteObjectsCommand,
  GetObjectCommand,
  HeadObjectCommand,
  type HeadObjectOutput,
  ListObjectsV2Command,
  PutObjectCommand,
  type S3Client,
} from "@aws-sdk/client-s3";
import { decodeKey } from "../service/keys.ts";
import {
  ConditionError,
  type ListOptions,
  type ObjectInfo,
  type ObjectPage,
  type Parts,
  type PutOptions,
  type ReadOptions,
  type Store,
  type StoredObject,
  type Upload,
  type WriteOptions,
} from "../stores/store.ts";
import { statusOf, unquoted } from "./s3-client.ts";
import { S3Parts } from "./s3-parts.ts";
import { S3Upload } from "./s3-upload.ts";

const CONFLICT_TRIES = 4;
/** The most that S3 takes. */
const DELETES_A_REQUEST = 1000;

export function openS3Store(client: S3Client, bucket: string): Store {
  return new S3Store(client, bucket);
}

class S3Store implements Store {
  readonly parts: Parts;

  constructor(
    private readonly client: S3Client,
    private readonly bucket: string,
  ) {
    this.parts = new S3Parts(client, bucket, this);
  }

  async head(key: string): Promise<ObjectInfo | undefined> {
    try {
      return describe(key, await this.client.send(new HeadObjectCommand({ Bucket: this.bucket, Key: key })));
    } catch (error) {
      if (isMissing(error)) return undefined;
      // The response to a HEAD has no body, so the SDK can only call it "UnknownError".
      const status = statusOf(error) ?? 0;
      if (status >= 300) (error as Error).message = `S3 answered ${status} for ${this.bucket}/${key}`;
      throw error;
    }
  }

  async get(key: string, { ifMatch, range }: ReadOptions = {}): Promise<StoredObject | undefined> {
    const command = new GetObjectCommand({
      Bucket: this.bucket,
      Key: key,
      IfMatch: ifMatch && `"${ifMatch}"`,
      Range: range && `bytes=${range.start}-${range.end - 1}`,
    });
    try {
      const response = await this.client.send(command);
      const stream = response.Body as Readable;
      const info = describe(key, response);
      return {
        ...info,
        size: response.ContentRange ? Number(response.ContentRange.split("/")[1]) : info.size,
        body: checkedBody(stream, key, info.size),
        close: () => stream.destroy(),
      };
    } catch (error) {
      if (isMissing(error)) return undefined;
      throw statusOf(error) === 412 ? new ConditionError(`${key} has changed`) : error;
    }
  }

  async put(key: string, body: Uint8Array, options: PutOptions = {}): Promise<{ etag: string }> {
    const request = {
      Bucket: this.bucket,
      Key: key,
      Body: body,
      Metadata: options.metadata,
      ContentType: options.contentType,
      IfMatch: options.ifMatch && `"${options.ifMatch}"`,
      IfNoneMatch: options.ifAbsent ? "*" : undefined,
    };
    for (let tries = 1; ; tries++) {
      try {
        return { etag: unquoted((await this.client.send(new PutObjectCommand(request))).ETag) };
      } catch (error) {
        if (statusOf(error) === 412 || isMissing(error)) throw new ConditionError(`${key} has changed`);
        // 409: another write to the key was under way, and S3 asks for a new try.
        if (statusOf(error) !== 409 || tries === CONFLICT_TRIES) throw error;
        await sleep(50 * tries);
      }
    }
  }

  upload(key: string, options: WriteOptions = {}): Upload {
    return new S3Upload({ client: this.client, bucket: this.bucket, store: this, key, options });
  }

  async delete(key: string, { ifMatch }: PutOptions = {}): Promise<void> {
    try {
      await this.client.send(
        new DeleteObjectCommand({ Bucket: this.bucket, Key: key, IfMatch: ifMatch && `"${ifMatch}"` }),
      );
    } catch (error) {
      if (ifMatch && [409, 412].includes(statusOf(error) ?? 0)) throw new ConditionError(`${key} has changed`);
      if (!isMissing(error)) throw error;
    }
  }

  async deleteAll(keys: readonly string[]): Promise<void> {
    for (let first = 0; first < keys.length; first += DELETES_A_REQUEST) {
      const Objects = keys.slice(first, first + DELETES_A_REQUEST).map((Key) => ({ Key }));
      const command = new DeleteObjectsCommand({ Bucket: this.bucket, Delete: { Objects, Quiet: true } });
      // The status is 200 even if none could be deleted.
      const [failed] = (await this.client.send(command)).Errors ?? [];
      if (failed) throw new Error(`${failed.Key} could not be deleted: ${failed.Code}: ${failed.Message}`);
    }
  }

  /** A listing, since a HEAD says 404 for a missing bucket as it does for a missing key. */
  async ping(): Promise<void> {
    await this.list({ limit: 1 });
  }

  async list({ prefix, after, limit }: ListOptions = {}): Promise<ObjectPage> {
    const page = await this.client.send(
      new ListObjectsV2Command({
        Bucket: this.bucket,
        Prefix: prefix,
        StartAfter: after || undefined,
        MaxKeys: limit,
        // A key may hold characters that XML cannot.
        EncodingType: "url",
      }),
    );
    const objects = (page.Contents ?? []).map(({ Key = "", ETag, Size = 0, LastModified = new Date(0) }) => ({
      key: page.EncodingType === "url" ? decodeKey(Key) : Key,
      etag: unquoted(ETag),
      size: Size,
      lastModified: LastModified,
    }));
    return { objects, more: page.IsTruncated === true };
  }
}

async function* checkedBody(stream: AsyncIterable<Uint8Array>, key: string, length: number): AsyncIterable<Uint8Array> {
  let received = 0;
  for await (const chunk of stream) {
    received += chunk.length;
    yield chunk;
  }
  if (received !== length) throw new Error(`the download of ${key} ended after ${received} of ${length} bytes`);
}

/** A missing bucket is a 404 too, but that is a storage error. */
function isMissing(error: unknown): boolean {
  return statusOf(error) === 404 && (error as Error).name !== "NoSuchBucket";
}

function describe(key: string, response: HeadObjectOutput): ObjectInfo {
  return {
    key,
    etag: unquoted(response.ETag),
    size: response.ContentLength ?? 0,
    lastModified: response.LastModified ?? new Date(0),
    metadata: response.Metadata ?? {},
    contentType: response.ContentType,
  };
}
