import { setTimeout as sleep } from "node:timers/promises";
import {
  type CompiledQuery,
  type DatabaseConnection,
  type DialectAdapter,
  type Driver,
  type QueryResult,
  SqliteAdapter,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
  type SqliteStatement,
} from "kysely";
import type Libsql from "libsql";
import { LRUCache } from "lru-cache";
import { codeOf } from "@/lib/model/errors";
import { MINUTE, SECOND } from "@/lib/model/time";

const CACHED_STATEMENTS = 400;
const WRITE_LOCK = { patience: MINUTE, poll: 5 };
const WRITES = new Set(["InsertQueryNode", "UpdateQueryNode", "DeleteQueryNode"]);

/** How long SQLite itself waits, holding up the thread, for the brief locks that are not the write lock. */
export const BUSY_TIMEOUT = 15 * SECOND;

export class LibsqlDialect extends SqliteDialect {
  constructor(private readonly connection: Libsql.Database) {
    super({ database: withCachedStatements(connection) });
  }

  override createDriver(): Driver {
    return new LibsqlDriver(this.connection);
  }

  /** Kysely assumes otherwise, and would leave half a migration behind after a crash. */
  override createAdapter(): DialectAdapter {
    return new (class extends SqliteAdapter {
      override get supportsTransactionalDdl(): boolean {
        return true;
      }
    })();
  }
}

/** Waits for the write lock without holding up its thread, so that pages are served while an import is stored. */
class LibsqlDriver extends SqliteDriver {
  constructor(private readonly connection: Libsql.Database) {
    super({ database: withCachedStatements(connection) });
  }

  override async acquireConnection(): Promise<DatabaseConnection> {
    const session = await super.acquireConnection();
    return {
      streamQuery: (query, chunkSize) => session.streamQuery(query, chunkSize),
      executeQuery: (query) =>
        WRITES.has(query.query.kind) && !this.connection.inTransaction
          ? this.writeAlone(session, query)
          : session.executeQuery(query),
    };
  }

  /** Takes the write lock at once, because a transaction that reads first could not wait for it later. */
  override async beginTransaction(): Promise<void> {
    for (const deadline = performance.now() + WRITE_LOCK.patience; ; ) {
      try {
        this.connection.exec("pragma busy_timeout = 0; begin immediate");
        return;
      } catch (error) {
        if (!codeOf(error)?.startsWith("SQLITE_BUSY") || performance.now() > deadline) throw error;
      } finally {
        this.connection.exec(`pragma busy_timeout = ${BUSY_TIMEOUT}`);
      }
      // This thread's reads go ahead meanwhile.
      await this.releaseConnection();
      await sleep(WRITE_LOCK.poll);
      await super.acquireConnection();
    }
  }

  /** libsql does not reset a statement that found the database locked, and its connection then reads stale data. */
  private async writeAlone<Row>(session: DatabaseConnection, query: CompiledQuery): Promise<QueryResult<Row>> {
    await this.beginTransaction();
    try {
      const result = await session.executeQuery<Row>(query);
      await this.commitTransaction(session);
      return result;
    } finally {
      if (this.connection.inTransaction) await this.rollbackTransaction(session);
    }
  }
}

/** libsql frees a statement only at garbage collection, so preparing each anew would pile them up. */
function withCachedStatements(connection: Libsql.Database): SqliteDatabase {
  const statements = new LRUCache<string, SqliteStatement>({
    max: CACHED_STATEMENTS,
    memoMethod: (text) => adapt(connection.prepare(text)),
  });
  return {
    get inTransaction(): boolean {
      return connection.inTransaction;
    },
    prepare: (text) => statements.memo(text),
    close: () => void connection.close(),
  };
}

function adapt(statement: Libsql.Statement): SqliteStatement {
  return {
    reader: statement.reader,
    all: (parameters) => statement.all(bindable(parameters)),
    run: (parameters) => statement.run(bindable(parameters)),
    iterate: (parameters) => statement.iterate(bindable(parameters)),
  };
}

/** libsql aborts the process on a boolean, which cannot be caught. */
function bindable(parameters: readonly unknown[]): unknown[] {
  return parameters.map((value) => (typeof value === "boolean" ? Number(value) : value));
}
