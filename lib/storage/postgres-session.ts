import { Kysely, PostgresDialect, sql } from "kysely";
import pLimit from "p-limit";
import pg from "pg";
import { SECOND } from "@/lib/model/time";
import type { Channels, Claim, Sql, Tables } from "./schema";

/** The server ends a session, and so frees its locks, after this much silence: a dead machine sends no FIN. */
export const SILENCE_LIMIT = 8 * SECOND;
const HEARTBEAT = 2 * SECOND;

/** As much of a pool's client as Kysely uses. */
interface Loan {
  query(text: string, values: unknown[]): Promise<unknown>;
  release(): void;
}

function sqlOver(borrow: () => Promise<Loan>): Sql {
  const pool = { connect: borrow, end: async () => {} } as unknown as pg.Pool;
  return new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
}

/** A broken connection fails the next query that uses it, which is where it is reported. */
export function ignore(): void {}

/** One connection, lent to one statement or transaction at a time. Once it is lost, it stays lost. */
class Connection {
  readonly sql = sqlOver(() => this.borrow());
  /** PostgreSQL would give a session the same lock twice. */
  private readonly claimed = new Set<string>();
  private readonly inTurn = pLimit(1);

  constructor(
    readonly client: pg.Client,
    private readonly onLost: () => void,
  ) {
    client.on("error", () => void this.end());
  }

  borrow(): Promise<Loan> {
    const query: Loan["query"] = (text, values) =>
      this.client.query(text, values).catch((error) => {
        // After a timeout, nobody knows what state the session is in.
        if (!(error instanceof pg.DatabaseError)) void this.end();
        throw error;
      });
    return new Promise((lend) => void this.inTurn(() => new Promise<void>((release) => lend({ query, release }))));
  }

  /** Writes go through the very session that holds the advisory lock, so none can land after the lock is lost. */
  async claim(key: string): Promise<Claim | null> {
    if (this.claimed.has(key)) return null;
    this.claimed.add(key);
    const lock = sql`hashtextextended(current_schema() || '/' || ${key}, 0)`;
    let isHeld = false;
    try {
      const { rows } = await sql<{ held: boolean }>`select pg_try_advisory_lock(${lock}) as held`.execute(this.sql);
      isHeld = rows[0]?.held === true;
    } finally {
      if (!isHeld) this.claimed.delete(key);
    }
    if (!isHeld) return null;
    return {
      sql: sqlOver(() => (isHeld ? this.borrow() : Promise.reject(new Error("The claim has been released")))),
      release: async () => {
        if (!isHeld) return;
        isHeld = false;
        await sql`select pg_advisory_unlock(${lock})`.execute(this.sql).catch(() => this.end());
        this.claimed.delete(key);
      },
    };
  }

  end(): Promise<void> {
    this.onLost();
    return this.client.end().catch(ignore);
  }
}

/**
 * All that a thread does with PostgreSQL on one connection: its claims, its channels and its queries. The connection is
 * opened at first use, and again after it is lost. Claims are lost with it.
 */
export class Session implements Channels {
  readonly sql = sqlOver(async () => (await this.connect()).borrow());
  private connection: Promise<Connection> | undefined;
  private readonly listeners = new Map<string, (payload: string) => void>();
  private heartbeat: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly config: pg.ClientConfig) {}

  async claim(key: string): Promise<Claim | null> {
    return (await this.connect()).claim(key);
  }

  listen(channel: string, listener: (payload: string) => void): void {
    this.listeners.set(channel, listener);
    sql`listen ${sql.id(channel)}`.execute(this.sql).catch(ignore);
  }

  /** One statement is one transaction, whose notifications arrive together and in order. */
  async notify(channel: string, payloads: string[]): Promise<void> {
    await sql`select pg_notify(${channel}, payload) from unnest(${payloads}::text[]) as payload`.execute(this.sql);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.heartbeat);
    await this.connection?.then((connection) => connection.end(), ignore);
  }

  private connect(): Promise<Connection> {
    if (this.isClosed) return Promise.reject(new Error("The database has been closed"));
    this.heartbeat ??= setTimeout(() => void this.beat(), HEARTBEAT).unref();
    if (!this.connection) {
      const opening: Promise<Connection> = this.open(() => {
        if (this.connection === opening) this.connection = undefined;
      });
      this.connection = opening;
    }
    return this.connection;
  }

  private async open(onLost: () => void): Promise<Connection> {
    const client = new pg.Client(this.config);
    const connection = new Connection(client, onLost);
    client.on("notification", ({ channel, payload = "" }) => this.listeners.get(channel)?.(payload));
    try {
      await client.connect();
      // By statements, since PgBouncer refuses a connection that brings settings with it.
      const statements = [
        `set idle_in_transaction_session_timeout = ${SILENCE_LIMIT}`,
        `set idle_session_timeout = ${SILENCE_LIMIT}`,
        ...Array.from(this.listeners.keys(), (channel) => `listen ${client.escapeIdentifier(channel)}`),
      ];
      await client.query(statements.join(";"));
      return connection;
    } catch (error) {
      void connection.end();
      throw error;
    }
  }

  /** It also reconnects, so that a thread which only listens hears again after an outage. */
  private async beat(): Promise<void> {
    await sql`select 1`.execute(this.sql).catch(ignore);
    if (!this.isClosed) this.heartbeat?.refresh();
  }
}
