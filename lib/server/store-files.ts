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
import { withClaim } from "@/lib/storage/with-claim";

export function storeFiles(
  database: Database,
  inputs: Input[],
  teamRules: TeamRule[],
  onProgress: (progress: ImportProgress) => void,
): Promise<ImportResult> {
  const explained = <T>(work: Promise<T>): Promise<T> =>
    work.catch((error) => Promise.reject(new UserError(explainStorageError(database.label, error))));
  return withClaim(database, FILES_SCOPE.key, async (sql) =>
    importFiles(inputs, {
      classifier: createClassifier(teamRules),
      checkpoint: await explained(readCheckpoint(sql, FILES_SCOPE.key)),
      onProgress,
      commit: (batch) => explained(commitBatch(sql, FILES_SCOPE, batch, Date.now())),
    }),
  );
}
