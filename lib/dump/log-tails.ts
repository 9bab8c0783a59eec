import { LOG_TAIL, type LogAddress } from "@/lib/model/cluster";
import type { Origin, TimedLine } from "@/lib/model/entry";

/** For one log, and for all of them. */
const MAX_BYTES = { log: 32 * 1024, total: 32 * 1024 * 1024 };

/** Keeps the last lines of a log while it is read. */
export class Tail {
  private readonly ring = new Array<string>(LOG_TAIL.lines);
  private count = 0;

  push(line: string): void {
    this.ring[this.count++ % LOG_TAIL.lines] = line;
  }

  /** A copy, since each line is a slice that keeps a whole chunk of its file alive. */
  toBuffer(): Buffer {
    const kept: string[] = [];
    for (let at = this.count - 1, room = MAX_BYTES.log; at >= 0 && kept.length < LOG_TAIL.lines && room > 0; at--) {
      const line = (this.ring[at % LOG_TAIL.lines] ?? "").slice(0, LOG_TAIL.lineLength);
      kept.push(line);
      room -= line.length;
    }
    return Buffer.from(kept.reverse().join("\n"));
  }
}

interface Kept {
  bytes: Buffer;
  /** The time of its last line. */
  end: number;
}

/** The ends of the containers' logs in a dump. */
export class LogTails {
  private readonly byAddress = new Map<string, Kept>();
  private bytes = 0;

  /** Of a container's runs and rotated files, the one that ends last is kept. */
  add(origin: Origin, previous: boolean, tail: Tail, end: number | null): void {
    const key = keyOf(origin, previous);
    const [earlier, bytes] = [this.byAddress.get(key), tail.toBuffer()];
    const growth = bytes.length - (earlier?.bytes.length ?? 0);
    if (bytes.length === 0 || (earlier?.end ?? 0) > (end ?? Infinity) || this.bytes + growth > MAX_BYTES.total) return;
    this.bytes += growth;
    this.byAddress.set(key, { bytes, end: end ?? 0 });
  }

  get(address: LogAddress): TimedLine[] | undefined {
    const kept = this.byAddress.get(keyOf(address, address.previous === true));
    return kept?.bytes
      .toString()
      .split("\n")
      .map((text) => ({ text }));
  }
}

function keyOf({ namespace, pod, container }: Origin, previous: boolean): string {
  return [namespace, pod, container, previous].join("/");
}
