import { createClassifier } from "@/lib/causes/classifier";
import { RequestError } from "@/lib/model/errors";
import { groupBy } from "@/lib/model/group-by";
import { type JournalPage, NO_INCIDENT } from "@/lib/model/import";
import { FILES_SCOPE } from "@/lib/model/incident";
import { recount } from "@/lib/pipeline/recount";
import { discardClaimed } from "@/lib/storage/discard-scope";
import { commitRemoval, listPages, readImports, readPage } from "@/lib/storage/imports";
import { readCheckpoint } from "@/lib/storage/incidents";
import type { Database } from "@/lib/storage/schema";
import { withClaim } from "@/lib/storage/with-claim";

/** Removes one import, whole or not at all. The incidents that it gave something to are counted anew from the others. */
export function removeImport(database: Database, id: string): Promise<void> {
  return withClaim(database, FILES_SCOPE.key, async (sql) => {
    const imports = await readImports(sql);
    const record = imports.find((one) => one.id === id);
    if (!record)
      throw new RequestError("not-found", "There is no import with this id here. It may be removed already.");
    const others = imports.filter((one) => one !== record);
    if (others.length === 0) return discardClaimed(database, sql, FILES_SCOPE.key);

    const journals = groupBy(await listPages(sql), ({ importId }) => [importId]);
    const affected = new Set([NO_INCIDENT, ...(journals.get(id) ?? []).map(({ incidentId }) => incidentId)]);
    async function* pagesOf(importId: string): AsyncIterable<JournalPage> {
      for (const head of journals.get(importId) ?? []) {
        if (affected.has(head.incidentId)) yield { ...head, body: await readPage(sql, head) };
      }
    }
    const merged = others.find(({ mergedAt }) => mergedAt !== undefined);
    const contributions = others
      .filter((other) => other !== merged)
      .map((other) => ({
        record: other,
        pages: pagesOf(other.id),
        nextNumber: (journals.get(other.id)?.at(-1)?.number ?? 0) + 1,
      }));
    const removal = {
      record,
      incidentIds: [...affected].filter((incidentId) => incidentId !== NO_INCIDENT),
      keepUntil: merged?.mergedAt ?? 0,
    };
    await recount(contributions, {
      classifier: createClassifier(),
      checkpoint: await readCheckpoint(sql, FILES_SCOPE.key, { removal }),
      start: merged ? pagesOf(merged.id) : [],
      commit: (rebuilt) => database.bulkWrite(() => commitRemoval(sql, removal, rebuilt, Date.now())),
    });
    // The removal stands even so, and retention shrinks the file later.
    await database.shrink().catch(() => {});
  });
}
