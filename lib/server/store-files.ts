import type { Input } from "@/lib/files/read-inputs";
import { UserError } from "@/lib/model/errors";
import { FILES_SCOPE } from "@/lib/model/incident";
import type { ImportProgress, ImportResult } from "@/lib/model/views";
import { importFiles } from "@/lib/pipeline/read-files";
import { createClassifier, type TeamRule } from "@/lib/rules/classifier";
import { commitBatch } from "@/lib/storage/commit";
import { readCheckpoint } from "@/lib/storage/incidents";
import { explainStorageError } from "@/lib/storage/open";
import type { Database } from "@/lib/storage/schema";

export async function storeFiles(
  database: Database,
  inputs: Input[],
  teamRules: TeamRule[],
  onProgress: (progress: ImportProgress) => void,
): Promise<ImportResult> {
  const claim = await database.claim(FILES_SCOPE.key);
  if (!claim) throw new UserError("Another import is running; try again when it has finished.");
  try {
    return await importFiles(inputs, {
      classifier: createClassifier(teamRules),
      checkpoint: await readCheckpoint(claim.sql, FILES_SCOPE.key),
      onProgress,
      commit: (batch) =>
        commitBatch(claim.sql, FILES_SCOPE, batch, Date.now()).catch((error) => {
          throw new UserError(explainStorageError(database.label, error));
        }),
    });
  } finally {
    await claim.release();
  }
}
