import { type Migration, Migrator } from "kysely";
import { UserError } from "@/lib/model/errors";
import { initial } from "./migrations/0001-initial";
import { notifications } from "./migrations/0002-notifications";
import { sessions } from "./migrations/0003-sessions";
import { redaction } from "./migrations/0004-redaction";
import { imports } from "./migrations/0005-imports";
import { scopeIndexes } from "./migrations/0006-scope-indexes";
import type { Database } from "./schema";

/** A released migration is never edited: stored data must open whole in every later release. */
function migrationsFor(engine: Database["engine"]): Record<string, Migration> {
  return {
    "0001-initial": initial(engine),
    "0002-notifications": notifications,
    "0003-sessions": sessions,
    "0004-redaction": redaction(engine),
    "0005-imports": imports,
    "0006-scope-indexes": scopeIndexes(engine),
  };
}

/** Brings the schema up to date in one transaction. Concurrent callers wait for each other. */
export async function migrate({ sql, engine, label }: Database): Promise<void> {
  const migrations = migrationsFor(engine);
  const { error } = await new Migrator({
    db: sql,
    provider: { getMigrations: async () => migrations },
    migrationTableName: "migrations",
    migrationLockTableName: "migrations_lock",
  }).migrateToLatest();
  if (!error) return;

  const applied = await sql
    .withTables<{ migrations: { name: string } }>()
    .selectFrom("migrations")
    .select("name")
    .execute()
    .catch(() => []);
  if (applied.every(({ name }) => name in migrations)) throw error;
  throw new UserError(
    `${label} was written by a newer version of Retrace, and is untouched; upgrade Retrace to open it.`,
  );
}
