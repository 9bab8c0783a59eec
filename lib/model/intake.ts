import type { Entry, Origin, TimedLine } from "./entry";
import type { ControllerInfo, ObjectInfo, Source } from "./inventory";
import type { Json } from "./json";
import type { Mark } from "./mark";
import type { ObjectWrite } from "./write";

/** One container's lines on their way in. */
export interface LogFeed {
  /** What `position` returned at the last commit, before a restart. */
  readonly resumeFrom: Json | undefined;
  /**
   * Takes lines that were not pushed before. `position` is called at the next commit, and is stored in one transaction
   * with the failures of every line pushed until then, so it must describe exactly those lines.
   */
  push(lines: TimedLine[], position: () => Json): void;
  /** The stream has broken, so the silence that follows does not mean that its last entry is complete. */
  interrupt?(): void;
  /** The container is gone for good, or is no longer followed. */
  close(): void;
}

/** Where everything that is read from a cluster goes. Calls are synchronous and cheap, and storage happens behind them. */
export interface Intake {
  /** `key` is the same across restarts: the pod's UID and the container's name. */
  openLog(key: string, origin: Origin): LogFeed;
  /** An event or a condition. With `series` set, seeing it again counts nothing. */
  observe(entry: Entry): void;
  mark(mark: Mark): void;
  noteWrite?(write: ObjectWrite): void;
  /** Each of these replaces the earlier report with the same identity. */
  reportSource(source: Source): void;
  reportController(controller: ControllerInfo): void;
  reportObject(object: ObjectInfo): void;
  removeSource(id: string): void;
  removeController(namespace: string, name: string): void;
  /** Storage is failing or far behind. Streams should disconnect, and resume from their cursors once it is false. */
  readonly saturated: boolean;
}
