import { isDeepStrictEqual } from "node:util";
import { groupBy } from "@/lib/model/group-by";
import type { IncidentRecord, Mute, ResourceRecord } from "@/lib/model/incident";
import { latestChange } from "@/lib/storage/changes";
import { type IncidentChanges, readIncidentChanges, resolveAlias, withResources } from "@/lib/storage/incidents";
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
  /** A scope keeps the very same list until one of its incidents changes. */
  readonly byScope = new Map<string, readonly IncidentRecord[]>();
  scopes = new Map<string, StoredScope>();
  mutes = new Map<string, Mute>();
  seq = 0;
  private readonly byId = new Map<string, IncidentRecord>();
  private readonly listeners = new Set<(change: Change) => void>();
  private refreshedAt = Date.now();
  private running: Promise<void> = Promise.resolve();
  private queued: Promise<void> | undefined;

  constructor(private readonly sql: Sql) {}

  get records(): readonly IncidentRecord[] {
    return [...this.byId.values()];
  }

  get size(): number {
    return this.byId.size;
  }

  get(id: string): IncidentRecord | undefined {
    return this.byId.get(id);
  }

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
    if (startOver) for (const records of [this.byId, this.byScope]) records.clear();
    const incidents = this.apply({ removed, heads, resources });
    this.scopes = scopes;
    this.seq = seq;
    this.refreshedAt = Date.now();
    for (const listener of this.listeners) listener({ seq, incidents, andOthers });
  }

  /** Returns the records that it made. */
  private apply({ removed, heads, resources }: IncidentChanges): IncidentRecord[] {
    const touched = new Set(removed.flatMap((id) => this.byId.get(id)?.scope ?? []));
    for (const id of removed) this.byId.delete(id);
    const incidents = heads.map((head) =>
      withResources(head, withChanges(this.byId.get(head.id)?.resources ?? [], resources.get(head.id))),
    );
    const added = groupBy(incidents, ({ id, scope }) => (this.byId.has(id) ? [] : [scope]));
    for (const { scope } of incidents) touched.add(scope);
    const staying = [...touched].map(
      (scope) => [scope, this.byScope.get(scope)?.filter(({ id }) => this.byId.has(id))] as const,
    );
    for (const record of incidents) this.byId.set(record.id, record);
    for (const [scope, stay = []] of staying) {
      const records = stay.map(({ id }) => this.byId.get(id) as IncidentRecord).concat(added.get(scope) ?? []);
      if (records.length > 0) this.byScope.set(scope, records);
      else this.byScope.delete(scope);
    }
    return incidents;
  }
}

function withChanges(resources: ResourceRecord[], changed: ResourceRecord[] | undefined): ResourceRecord[] {
  if (!changed) return resources;
  const updated = [...resources];
  for (const resource of changed) updated[resource.key] = resource;
  return updated;
}
