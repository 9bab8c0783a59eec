import { randomBytes } from "node:crypto";
import { groupBy } from "@/lib/model/group-by";
import type { ImportRecord } from "@/lib/model/import";
import { FILES_SCOPE } from "@/lib/model/incident";
import { someOf } from "@/lib/model/some-of";
import { Journal } from "@/lib/pipeline/journal";
import { commitMerge, journalBytes, readFileCursors, readImports } from "@/lib/storage/imports";
import { readCheckpoint } from "@/lib/storage/incidents";
import type { Database, Sql } from "@/lib/storage/schema";

/** The part of the size limit that journals may keep while evidence has to go. */
const JOURNALS_PART = 0.25;
const MERGED = "These imports were merged to keep the store within --max-size, so they can only be removed together.";

/** A journal with holes would give wrong counts, so journals are not thinned: all go at once, and their imports become one. */
export async function boundJournals(database: Database, maxBytes: number, only?: string[]): Promise<void> {
  if (only && !only.includes(FILES_SCOPE.key)) return;
  if ((await database.usedBytes(only)) <= maxBytes) return;
  if ((await journalBytes(database.sql)) <= maxBytes * JOURNALS_PART) return;
  const claim = await database.claim(FILES_SCOPE.key);
  if (!claim) return;
  await mergeImports(claim.sql).finally(claim.release);
  await database.shrink();
}

async function mergeImports(sql: Sql): Promise<void> {
  const imports = await readImports(sql);
  const latest = imports.at(-1);
  if (!latest) return;
  const merged = { ...(imports.length > 1 ? oneFor(imports, latest) : latest), mergedAt: Date.now() };
  const { incidents, aliases } = await readCheckpoint(sql, FILES_SCOPE.key, { withSeries: false });
  const aliasesOf = groupBy(aliases, ([, id]) => [id]);
  const journal = new Journal(merged.id);
  for (const record of incidents) {
    journal.add(record.id, { record, aliases: aliasesOf.get(record.id)?.map(([alias]) => alias) });
  }
  journal.addCursors(await readFileCursors(sql));
  await commitMerge(sql, merged, journal.takePages());
}

/** It has a new id, so that a request to remove one of its parts cannot take the others too. */
function oneFor(imports: ImportRecord[], { importedAt }: ImportRecord): ImportRecord {
  return {
    id: randomBytes(8).toString("hex"),
    name: someOf(imports.map(({ name }) => name)),
    importedAt,
    by: null,
    lines: null,
    warnings: [MERGED],
    sourceIds: imports.flatMap(({ sourceIds }) => sourceIds),
  };
}
