import { z } from "zod";
import type { Intake, LogFeed } from "@/lib/model/intake";
import type { Gap } from "@/lib/model/inventory";
import type { Millis } from "@/lib/model/time";
import type { GapMemory, LogIdentity } from "./log-source";

const name = z.string();
const entrySchema = z.object({
  log: z.object({ key: name, namespace: name, pod: name, container: name, workload: name }),
  gaps: z.array(z.object({ from: z.number(), to: z.number(), reason: z.string() })),
});
const rosterSchema = z.object({ collectingSince: z.number(), entries: z.array(entrySchema) });

/**
 * Which logs are open, and their gaps. It is stored as the position of a feed that has no lines,
 * and shows what vanished while Retrace was stopped.
 */
export class Roster implements GapMemory {
  /** The first start with this store. */
  readonly collectingSince: Millis;
  /** The logs that were open when the last process ended. */
  readonly inherited: LogIdentity[];
  private readonly entries: Map<string, z.infer<typeof entrySchema>>;
  private readonly feed: LogFeed;

  constructor(intake: Intake, now: Millis) {
    this.feed = intake.openLog("roster", {});
    const { collectingSince = now, entries = [] } = rosterSchema.safeParse(this.feed.resumeFrom).data ?? {};
    this.collectingSince = collectingSince;
    this.inherited = entries.map(({ log }) => log);
    this.entries = new Map(entries.map((entry) => [entry.log.key, entry]));
    this.store();
  }

  add(log: LogIdentity): void {
    this.entries.set(log.key, { log, gaps: this.gapsOf(log.key) });
    this.store();
  }

  remove(key: string): void {
    this.entries.delete(key);
    this.store();
  }

  gapsOf(key: string): Gap[] {
    return this.entries.get(key)?.gaps ?? [];
  }

  keepGaps(key: string, gaps: Gap[]): void {
    const entry = this.entries.get(key);
    if (entry) entry.gaps = gaps;
    this.store();
  }

  private store(): void {
    this.feed.push([], () => ({ collectingSince: this.collectingSince, entries: [...this.entries.values()] }));
  }
}
