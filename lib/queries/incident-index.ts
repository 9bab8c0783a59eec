import { isDeepStrictEqual } from "node:util";
import type { IncidentRecord, Mute, ResourceRecord } from "@/lib/model/incident";
import { latestChange } from "@/lib/storage/changes";
import { readIncidentChanges, resolveAlias } from "@/lib/storage/incidents";
import { readScopes, type StoredScope } from "@/lib/storage/inventory";
import { REMOVALS_KEPT } from "@/lib/storage/retention";
import type { Sql } from "@/lib/storage/schema";
import { readMutes } from "@/lib/storage/triage";

export interface Change {
  seq: number;
  /** Added or changed; a change may concern no incident at all. */
  incidents: IncidentRecord[];
  /** Incidents have also been removed, or mutes have changed. */
  andOthers: boolean;
}

/**
 * Every stored incident, in memory, kept current by the store's change sequence. Incidents are capped, so lists,
 * facets and searches are plain functions over this. A record is replaced and never changed, so it can key a cache.
 */
export class IncidentIndex {
  records: readonly IncidentRecord[] = [];
  scopes = new Map<string, StoredScope>();
  mutes = new Map<string, Mute>();
  seq = 0;
  private byId = new Map<string, IncidentRecord>();
  private readonly listeners = new Set<(change: Change) => void>();
  private refreshedAt = Date.now();
  private running: Promise<void> = Promise.resolve();
  private queued: Promise<void> | undefined;

  constructor(private readonly sql: Sql) {}

  /** Follows an old id to the incident that it now stands for. */
  async find(id: string): Promise<IncidentRecord | undefined> {
    const known = this.byId.get(id) ?? this.byId.get((await resolveAlias(this.sql, id)) ?? "");
    return known ?? this.records.find(({ formerIds }) => formerIds?.includes(id));
  }

  subscribe(listener: (change: Change) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Resolves once everything committed before the call is visible. Calls that overlap share one read. */
  refresh(): Promise<void> {
    const read = (): Promise<void> => {
      this.queued = undefined;
      this.running = this.catchUp();
      return this.running;
    };
    this.queued ??= this.running.then(read, read);
    return this.queued;
  }

  private async catchUp(): Promise<void> {
    const seq = await latestChange(this.sql);
    const scopes = new Map((await readScopes(this.sql)).map((scope) => [scope.key, scope]));
    // A lower number means a restored backup, and after a long silence some removals are forgotten.
    const startOver = seq < this.seq || Date.now() - this.refreshedAt > REMOVALS_KEPT;
    if (seq === this.seq && !startOver) {
      this.scopes = scopes;
      this.refreshedAt = Date.now();
      return;
    }

    const { removed, heads, resources } = await readIncidentChanges(this.sql, startOver ? 0 : this.seq);
    const mutes = await readMutes(this.sql);
    const andOthers = startOver || removed.length > 0 || !isDeepStrictEqual(mutes, this.mutes);
    this.mutes = mutes;
    if (startOver) this.byId = new Map();
    for (const id of removed) this.byId.delete(id);
    const incidents = heads.map((head) => ({
      ...head,
      resources: withChanges(this.byId.get(head.id)?.resources ?? [], resources.get(head.id)),
    }));
    for (const record of incidents) this.byId.set(record.id, record);
    if (startOver || removed.length + heads.length > 0) this.records = [...this.byId.values()];
    this.scopes = scopes;
    this.seq = seq;
    this.refreshedAt = Date.now();
    for (const listener of this.listeners) listener({ seq, incidents, andOthers });
  }
}

function withChanges(resources: ResourceRecord[], changed: ResourceRecord[] | undefined): ResourceRecord[] {
  if (!changed) return resources;
  const updated = [...resources];
  for (const resource of changed) updated[resource.key] = resource;
  return updated;
}
