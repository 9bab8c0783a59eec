import { Kysely, PostgresDialect, sql } from "kysely";
import pg from "pg";
import { UserError } from "@/lib/model/errors";
import { SECOND } from "@/lib/model/time";
import { ignore, Session, SILENCE_LIMIT } from "./postgres-session";
import { inScopes } from "./rows";
import type { Database, Sql, Tables } from "./schema";

const POOL_SIZE = 8;
/** A failure's row and its index entries, beyond its body. */
const ROW_OVERHEAD_BYTES = 250;

function describe(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^postgres(ql)?:$/.test(parsed.protocol)) {
    throw new UserError("--database-url must look like postgres://user:password@host:5432/database.");
  }
  return `The PostgreSQL database ${parsed.host}${parsed.pathname}`;
}

function configFor(url: string): pg.PoolConfig {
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
  await client.query(`set idle_in_transaction_session_timeout = ${SILENCE_LIMIT}`);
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

function openPool(url: string): Sql {
  const pool = new pg.Pool({ ...configFor(url), max: POOL_SIZE, onConnect: limitTransactions });
  pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
  return new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
}

/** It holds one connection. With `pooled`, queries run side by side on others, as those of requests should. */
export function openPostgres(url: string, pooled: boolean): Database {
  const label = describe(url);
  const session = new Session(configFor(url));
  const db = pooled ? openPool(url) : session.sql;
  return {
    sql: db,
    engine: "postgres",
    label,
    channels: session,
    claim: (scopeKey) => session.claim(scopeKey),
    usedBytes: (only) => usedBytes(db, only),
    // Autovacuum makes the space reusable.
    shrink: async () => {},
    checkpoint: async () => {},
    bulkWrite: (write) => write(),
    close: () => db.destroy().finally(() => session.close()),
  };
}

/** Counts live rows, since a table's files do not shrink when rows are deleted. */
async function usedBytes(db: Sql, only?: string[]): Promise<number> {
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
      sql`(select coalesce(sum(pg_column_size(body) + ${sql.lit(ROW_OVERHEAD_BYTES)}), 0) from ${sql.table(table)} where ${inScopes(only)})`,
  );
  const { rows } = await sql<{ bytes: number }>`select ${sql.join(sizes, sql` + `)} as bytes`.execute(db);
  return rows[0]?.bytes ?? 0;
}
