import { constants, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import type { FolderStore } from "../stores/folder/folder-store.ts";
import { sortedKeys } from "../stores/folder/layout.ts";
import { stampOf } from "../stores/folder/open-file.ts";
import { hasTimeOf, readRecord } from "../stores/folder/record.ts";
import type { ListOptions, ObjectPage, Store } from "../stores/store.ts";

/** What editors, browsers, rsync and file managers keep beside the real file. */
const SCRATCH_FILE = /(^|\/)\.[^.]|\.(part|partial|crdownload)$|~$/;

/** Tells the files of the input folder that have arrived whole from those that are still being copied. */
export class Arrivals {
  /** What each file looked like when it was found whole, and when `news` last told of it. */
  private readonly whole = new Map<string, string>();
  private told = new Map<string, string>();
  private writing = { files: new Set<string>(), at: -Infinity };

  /** A file put there by hand has arrived once it has been left alone for `quietMilliseconds`. */
  constructor(
    private readonly input: FolderStore,
    private readonly quietMilliseconds: number,
  ) {}

  /** The keys that have arrived or changed since the last call. */
  async news(): Promise<string[]> {
    const before = this.told;
    const now = new Map<string, string>();
    for (const key of await sortedKeys(this.input.layout, "", "")) {
      const stamp = this.stampIfWhole(key);
      if (stamp) now.set(key, stamp);
    }
    for (const key of this.whole.keys()) if (!now.has(key)) this.whole.delete(key);
    this.told = now;
    return [...now.keys()].filter((key) => now.get(key) !== before.get(key));
  }

  /** As `wholeFiles`, but it lists only what `news` has told of by now. */
  toldFiles(): Store {
    const { told } = this;
    return this.wholeFiles((key, stamp) => told.get(key) === stamp);
  }

  /** The input bucket as jobs must see it: a file that is still being copied is not there yet. */
  wholeFiles(isListed: (key: string, stamp: string) => boolean = () => true): Store {
    const { input } = this;
    const list = async (options?: ListOptions): Promise<ObjectPage> => {
      const page = await input.list(options);
      const objects = page.objects.filter(({ key }) => {
        const stamp = this.stampIfWhole(key);
        return stamp && isListed(key, stamp);
      });
      if (objects.length > 0 || !page.more) return { objects, more: page.more };
      return list({ ...options, after: page.objects.at(-1)?.key });
    };
    const head: Store["head"] = async (key) => {
      const stamp = this.stampIfWhole(key);
      if (!stamp) return undefined;
      const info = await input.head(key);
      return this.stampIfWhole(key) === stamp ? info : head(key);
    };
    return {
      head,
      list,
      // A job reads with the ETag that `head` gave it.
      get: (key, options) => input.get(key, options),
      put: (key, body, options) => input.put(key, body, options),
      upload: (key, options) => input.upload(key, options),
      delete: (key, options) => input.delete(key, options),
      deleteAll: (keys) => input.deleteAll(keys),
      ping: () => input.ping(),
    };
  }

  private stampIfWhole(key: string): string | undefined {
    const { layout } = this.input;
    const path = layout.find(key);
    const stats = path && statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    const stamp = stampOf(stats);
    if (this.whole.get(key) === stamp) return stamp;
    const record = readRecord(layout.recordPath(key));
    const cameThroughStore = record?.versions.some((version) => hasTimeOf(stats, version));
    if (!cameThroughStore) {
      if (!record && SCRATCH_FILE.test(key)) return undefined;
      // The time of the last change, since a copy may be given its source's time of modification.
      if (Math.abs(Date.now() - stats.ctimeMs) < this.quietMilliseconds || this.isBeingWritten(path)) return undefined;
    }
    this.whole.set(key, stamp);
    return stamp;
  }

  /** A stalled copy is quiet but still open. Its file was opened a quiet period ago, so a recent look will do. */
  private isBeingWritten(path: string): boolean {
    if (performance.now() - this.writing.at > this.quietMilliseconds / 2) {
      this.writing = { files: filesBeingWritten(this.input.layout.root), at: performance.now() };
    }
    return this.writing.files.has(path);
  }
}

/**
 * The files under a folder that some process has open for writing. Only Linux tells, and only of the processes that we
 * may look at; elsewhere the set is empty.
 */
function filesBeingWritten(folder: string): Set<string> {
  const files = new Set<string>();
  for (const pid of namesIn("/proc").filter((name) => /^\d+$/.test(name))) {
    for (const descriptor of namesIn(`/proc/${pid}/fd`)) {
      try {
        const path = readlinkSync(`/proc/${pid}/fd/${descriptor}`);
        if (!path.startsWith(`${folder}/`)) continue;
        const [, flags = "0"] =
          /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/fdinfo/${descriptor}`, "utf8")) ?? [];
        if (Number.parseInt(flags, 8) & (constants.O_WRONLY | constants.O_RDWR)) files.add(path);
      } catch {
        // It has been closed meanwhile.
      }
    }
  }
  return files;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
