import { Kysely, PostgresDialect, sql } from "kysely";
import pLimit from "p-limit";
import pg from "pg";
import { UserError } from "@/lib/model/errors";
import { SECOND } from "@/lib/model/time";
import type { Claim, Database, Sql, Tables } from "./schema";

/** The server ends a claim's session, and so frees its lock, after this much silence: a dead machine sends no FIN. */
const CLAIM_TIMEOUT = 8 * SECOND;
const CLAIM_HEARTBEAT = 2 * SECOND;
/** A failure's row and its two index entries, beyond its body. */
const ROW_OVERHEAD_BYTES = 250;

function describe(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^postgres(ql)?:$/.test(parsed.protocol)) {
    throw new UserError("--database-url must look like postgres://user:password@host:5432/database.");
  }
  return `The PostgreSQL database ${parsed.host}${parsed.pathname}`;
}

export function configFor(url: string): pg.PoolConfig {
  const types = new pg.TypeOverrides();
  // Times and counts stay far below 2^53.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  return {
    connectionString: url,
    application_name: "retrace",
    types,
    keepAlive: true,
    connectionTimeoutMillis: 10 * SECOND,
    query_timeout: 60 * SECOND,
  };
}

/** By a statement, since PgBouncer refuses a connection that brings the setting with it. */
async function limitTransactions(client: pg.ClientBase): Promise<void> {
  await client.query(`set idle_in_transaction_session_timeout = ${CLAIM_TIMEOUT}`);
}

/**
 * A pooler in transaction mode lends one session to many clients, so that two collectors could both hold a lock.
 * It shows either in a client's session changing, or in two clients getting the same one.
 */
export async function requireOwnSessions(url: string): Promise<void> {
  const connect = (): pg.Client => new pg.Client(configFor(url)).on("error", ignore);
  const [one, other] = [connect(), connect()];
  const owners = new Map<number, pg.Client>();
  let isShared = false;
  try {
    await one.connect();
    await other.connect();
    for (const client of [one, one, other, one, other, other]) {
      const [{ pid }] = (await client.query("select pg_backend_pid() as pid")).rows;
      isShared ||= (owners.get(pid) ?? client) !== client;
      owners.set(pid, client);
    }
  } finally {
    await Promise.all([one.end(), other.end()]).catch(ignore);
  }
  if (isShared || owners.size > 2)
    throw new UserError(
      `${describe(url)} is behind a pooler in transaction mode, where locks do not hold; set pool_mode=session for it, or connect directly.`,
    );
}

/** A broken connection fails the next query that uses it, which is where it is reported. */
function ignore(): void {}

export function openPostgres(url: string): Database {
  const label = describe(url);
  const pool = new pg.Pool({ ...configFor(url), max: 8, onConnect: limitTransactions });
  pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  return {
    sql: db,
    engine: "postgres",
    label,
    claim: (scopeKey) => claim(url, scopeKey),
    usedBytes: () => usedBytes(db),
    // Autovacuum makes the space reusable.
    shrink: async () => {},
    checkpoint: async () => {},
    bulkWrite: (write) => write(),
    close: () => db.destroy(),
  };
}

/** Writes go through the very session that holds the advisory lock, so none can land after the lock is lost. */
async function claim(url: string, scopeKey: string): Promise<Claim | null> {
  const client = new pg.Client(configFor(url)).on("error", ignore);
  const end = (): Promise<void> => client.end().catch(ignore);
  try {
    await client.connect();
    await limitTransactions(client);
    const { rows } = await client.query<{ locked: boolean }>(
      "select pg_try_advisory_lock(hashtextextended(current_schema() || '/' || $1, 0)) as locked, set_config('idle_session_timeout', $2, false)",
      [scopeKey, String(CLAIM_TIMEOUT)],
    );
    if (!rows[0]?.locked) return await end().then(() => null);
  } catch (error) {
    await end();
    throw error;
  }

  const db = onSession(client);
  const heartbeat = setInterval(() => void sql`select 1`.execute(db).catch(ignore), CLAIM_HEARTBEAT).unref();
  return {
    sql: db,
    async release() {
      clearInterval(heartbeat);
      await end();
    },
  };
}

/** Runs every query on one session, in turn. */
export function onSession(client: pg.Client): Sql {
  return new Kysely<Tables>({ dialect: new PostgresDialect({ pool: soleConnection(client) }) });
}

/** A pool that lends one connection to one borrower at a time, and never replaces it. */
function soleConnection(client: pg.Client): pg.Pool {
  const inTurn = pLimit(1);
  const connect = (): Promise<unknown> =>
    new Promise(
      (lend) => void inTurn(() => new Promise((release) => lend({ query: client.query.bind(client), release }))),
    );
  return { connect, end: async () => {} } as unknown as pg.Pool;
}

/** Counts live rows, since a table's files do not shrink when rows are deleted. */
async function usedBytes(db: Sql): Promise<number> {
  const tables = [
    "failures",
    "incidents",
    "incident_resources",
    "marks",
    "objects",
    "cursors",
    "snapshots",
    "import_journals",
  ];
  const sizes = tables.map(
    (table) =>
      sql`(select coalesce(sum(pg_column_size(body) + ${sql.lit(ROW_OVERHEAD_BYTES)}), 0) from ${sql.table(table)})`,
  );
  const { rows } = await sql<{ bytes: number }>`select ${sql.join(sizes, sql` + `)} as bytes`.execute(db);
  return rows[0]?.bytes ?? 0;
}
