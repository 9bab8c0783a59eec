import type { Dump } from "@/lib/dump/dump";
import type { Entry, Origin } from "@/lib/model/entry";
import type { ObjectInfo } from "@/lib/model/inventory";
import type { Millis } from "@/lib/model/time";
import type { Statuses } from "./statuses";

/** Takes what is found in files. */
export interface Consumer {
  wants(line: string): boolean;
  surroundings?: boolean;
  onEntry(entry: Entry): void;
  onObject?(object: ObjectInfo): void;
  /** Every log line. */
  onLine?(text: string): void;
}

/** What is known of a text file before it is read. */
export interface FileFacts {
  name: string;
  origin?: Origin;
  isOfNode?: boolean;
  /** It is the log of a container's run before its last restart. */
  isPrevious?: boolean;
  modified?: Millis;
  /** Takes its objects. */
  dump: Dump;
  statuses: Statuses;
  /** The lines of its first few kilobytes. */
  head: string[];
  note(message: string): void;
  unread(message: string): void;
}
