import { z } from "zod";
import type { Intake, LogFeed } from "@/lib/model/intake";
import type { Millis } from "@/lib/model/time";
import type { LogIdentity } from "./log-source";

const rosterSchema = z.object({
  collectingSince: z.number(),
  logs: z.array(
    z.object({ key: z.string(), namespace: z.string(), pod: z.string(), container: z.string(), workload: z.string() }),
  ),
});

/** Which logs are open, stored as the position of a feed with no lines. It shows what vanished while Retrace was stopped. */
export class Roster {
  /** The first start with this store. */
  readonly collectingSince: Millis;
  /** The logs that were open when the last process ended. */
  readonly inherited: LogIdentity[];
  private readonly logs: Map<string, LogIdentity>;
  private readonly feed: LogFeed;

  constructor(intake: Intake, now: Millis) {
    this.feed = intake.openLog("roster", {});
    const stored = rosterSchema.safeParse(this.feed.resumeFrom).data;
    this.collectingSince = stored?.collectingSince ?? now;
    this.inherited = stored?.logs ?? [];
    this.logs = new Map(this.inherited.map((log) => [log.key, log]));
  }

  add(log: LogIdentity): void {
    this.logs.set(log.key, log);
    this.store();
  }

  remove(key: string): void {
    this.logs.delete(key);
    this.store();
  }

  private store(): void {
    this.feed.push([], () => ({
      collectingSince: this.collectingSince,
      logs: [...this.logs.values()].map((log) => ({ ...log })),
    }));
  }
}
