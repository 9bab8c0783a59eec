import { createHash } from "node:crypto";
import { join } from "node:path";
import { type DialectAdapter, Kysely, SqliteAdapter, SqliteDialect, type SqliteStatement, sql } from "kysely";
import Libsql from "libsql";
import { BoundedMap } from "@/lib/model/bounded-map";
import { lockFile } from "./file-lock";
import type { Database, Tables } from "./schema";

const CACHED_STATEMENTS = 400;

/** Kysely assumes otherwise, and would leave half a migration behind after a crash. */
class TransactionalDialect extends SqliteDialect {
  override createAdapter(): DialectAdapter {
    return new (class extends SqliteAdapter {
      override get supportsTransactionalDdl(): boolean {
        return true;
      }
    })();
  }
}

/** libsql aborts the process on a boolean, which cannot be caught. */
function bindable(parameters: readonly unknown[]): unknown[] {
  return parameters.map((value) => (typeof value === "boolean" ? Number(value) : value));
}

function adapt(statement: Libsql.Statement): SqliteStatement {
  return {
    reader: statement.reader,
    all: (parameters) => statement.all(bindable(parameters)),
    run: (parameters) => statement.run(bindable(parameters)),
    iterate: (parameters) => statement.iterate(bindable(parameters)),
  };
}

export function openSqlite(file: string): Database {
  const connection = new Libsql(file);
  connection.exec("pragma busy_timeout = 15000");
  // Setting this takes the write lock, and matters only before the first table is made.
  const [pages] = connection.prepare("pragma page_count").all([]) as { page_count: number }[];
  if (pages?.page_count === 0) connection.exec("pragma auto_vacuum = incremental");
  connection.exec("pragma journal_mode = wal; pragma synchronous = normal; pragma journal_size_limit = 33554432");
  // One commit in a storm touches more index pages than the defaults hold, and would write each several times.
  connection.exec("pragma cache_size = -16384; pragma wal_autocheckpoint = 6000");

  // libsql frees a statement only at garbage collection, so preparing each anew would pile them up.
  const statements = new BoundedMap<string, SqliteStatement>(CACHED_STATEMENTS);
  const database = {
    get inTransaction(): boolean {
      return connection.inTransaction;
    },
    prepare(text: string): SqliteStatement {
      const cached = statements.get(text);
      if (cached) return cached;
      // A transaction that reads first could not wait for the write lock later.
      const statement = adapt(connection.prepare(text === "begin" ? "begin immediate" : text));
      statements.set(text, statement);
      return statement;
    },
    close: (): void => void connection.close(),
  };
  const db = new Kysely<Tables>({ dialect: new TransactionalDialect({ database }) });

  return {
    sql: db,
    engine: "sqlite",
    label: `The database ${file}`,
    // Other processes are kept out of the data directory, but an import and retention run in different threads.
    async claim(scopeKey) {
      const unlock = lockFile(join(`${file}-claims`, createHash("sha1").update(scopeKey).digest("hex")));
      return unlock && { sql: db, release: async () => unlock() };
    },
    async usedBytes() {
      const { rows } = await sql<{ bytes: number }>`
        select (page_count - freelist_count) * page_size as bytes
        from pragma_page_count, pragma_freelist_count, pragma_page_size`.execute(db);
      return rows[0]?.bytes ?? 0;
    },
    async shrink() {
      await db.connection().execute(async () => void connection.exec("pragma incremental_vacuum(25000)"));
    },
    close: () => db.destroy(),
  };
}
