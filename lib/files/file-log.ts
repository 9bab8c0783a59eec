import { Tail } from "@/lib/dump/log-tails";
import type { Origin } from "@/lib/model/entry";
import type { Millis } from "@/lib/model/time";
import type { Contents } from "@/lib/parsing/envelopes/envelope";
import { createLogReader, type LogReader } from "@/lib/parsing/log-reader";
import { type RawStamp, readStamp, type Stamp } from "@/lib/parsing/timestamps";
import type { Consumer, FileFacts } from "./consumer";
import { Wrapping } from "./wrapping";

/** One log in a file. A dump's file may hold those of many containers, one after another. */
export class FileLog {
  private readonly reader: LogReader;
  private readonly tail: Tail | undefined;

  constructor(
    private readonly consumer: Consumer,
    private readonly file: FileFacts,
    private readonly origin: Origin | undefined,
    firstStamp: Stamp | undefined,
  ) {
    const { dump, isOfNode } = file;
    this.tail = origin?.container ? new Tail() : undefined;
    this.reader = createLogReader({
      emit: consumer.onEntry,
      wants: consumer.wants,
      surroundings: consumer.surroundings,
      origin,
      now: dump.latestPossibleIn(origin, isOfNode),
      firstStamp,
      warn: file.unread,
      isFile: true,
      isOfNode,
      rejoin: () => new Wrapping(),
    });
  }

  line(text: string): void {
    this.consumer.onLine?.(text);
    this.tail?.push(text);
    this.reader.push(text);
  }

  /** Takes a line from a log store's record. */
  storedLine({ text, ...envelope }: Contents): void {
    const stamp = this.consumer.onLine && readStamp((envelope.stamp ?? "") as RawStamp);
    this.consumer.onLine?.(stamp ? `${new Date(stamp.wall - (stamp.offset ?? 0)).toISOString()} ${text}` : text);
    this.reader.push(text, undefined, envelope.stream === undefined ? undefined : envelope);
  }

  /** No later line is part of the entry that was read last. */
  endEntry(): void {
    this.reader.flush();
  }

  /** Tells the dump how far the log goes, and returns the time of its latest line. */
  end(): Millis | null {
    const { origin, tail, file } = this;
    this.reader.flush();
    const end = this.reader.latestTime();
    if (origin && end !== null) file.dump.addLog(origin, end);
    if (origin && tail) file.dump.tails.add(origin, file.isPrevious === true, tail, end);
    return end;
  }
}
