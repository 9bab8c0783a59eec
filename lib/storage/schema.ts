import type { Generated, Kysely } from "kysely";
import type { Scope } from "@/lib/model/incident";

/** Columns are what queries filter on. The rest of a row is JSON in `body`, so new optional fields need no migration. */
interface Scoped {
  scope: string;
  body: string;
}

/** The value of `counters.changes` in the transaction that last wrote the row. */
interface Sequenced {
  seq: number;
}

export interface Tables {
  counters: { name: "changes" | "scrub"; value: number };
  scopes: { key: string; name: string; type: Scope["type"]; context: string | null; seen_at: number };
  incidents: Scoped & Sequenced & { id: string; stored_at: number };
  incident_resources: Scoped & Sequenced & { incident_id: string; key: number };
  incident_aliases: { alias: string; scope: string; incident_id: string };
  incident_removals: Sequenced & { id: string; stored_at: number };
  failures: Scoped & {
    id: Generated<number>;
    incident_id: string;
    /** -1 where the failure names no object. */
    resource_key: number;
    /** 0 where the input has no time. */
    time: number;
    exemplar: 0 | 1;
    stored_at: number;
  };
  marks: Scoped &
    Sequenced & {
      id: string;
      type: string;
      time: number;
      object_name: string | null;
      workload: string | null;
      incident_id: string | null;
      stored_at: number;
    };
  objects: Scoped & { key: string; name: string; owner_name: string | null; stored_at: number };
  sources: Scoped & { key: string };
  controllers: Scoped & { key: string };
  /** With an incident, a cursor lasts as long as that does, whatever its age. */
  cursors: Scoped & { key: string; incident_id: string | null; stored_at: number };
  imports: Scoped & { id: string; stored_at: number };
  import_journals: Scoped & { import_id: string; number: number; incident_id: string };
  mutes: { incident_id: string; body: string };
  snapshots: {
    id: string;
    scope: string;
    incident_id: string;
    created_at: number;
    created_by: string | null;
    masked: 0 | 1;
    /** Null once revoked. */
    body: string | null;
  };
  notification_cursors: Sequenced & { receiver: string };
  notification_incidents: { receiver: string; incident_id: string; body: string };
  notification_outbox: { receiver: string; position: number; body: string };
}

export type Sql = Kysely<Tables>;

/** An open SQLite or PostgreSQL database. Only what the two do differently is a method here. */
export interface Database {
  readonly sql: Sql;
  readonly engine: "sqlite" | "postgres";
  /** For messages; never holds a password. */
  readonly label: string;
  /** Present where processes share the database. */
  readonly channels?: Channels;
  /** The connection through which the caller alone writes a scope, or null while another has it. */
  claim(scopeKey: string): Promise<Claim | null>;
  /** Only a shared database tells scopes apart. */
  usedBytes(only?: string[]): Promise<number>;
  /** Gives the space of deleted rows back to the file system. */
  shrink(): Promise<void>;
  /** Moves SQLite's write-ahead log into the database file. `passive` keeps the log's space for later writes. */
  checkpoint(mode: "passive" | "truncate"): Promise<void>;
  /** Runs a transaction that may be too large for the disk, and then leaves the disk as free as it was. */
  bulkWrite(write: () => Promise<void>): Promise<void>;
  close(): Promise<void>;
}

/** Messages between processes, which are not stored. One that is sent during an outage is lost. */
export interface Channels {
  listen(channel: string, listener: (payload: string) => void): void;
  notify(channel: string, payloads: string[]): Promise<void>;
}

export interface Claim {
  /** Fails from the moment that the claim is lost, so two writers never overlap. */
  readonly sql: Sql;
  release(): Promise<void>;
}
