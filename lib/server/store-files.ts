import { createClassifier } from "@/lib/causes/classifier";
import type { Input } from "@/lib/files/read-inputs";
import { FILES_SCOPE } from "@/lib/model/incident";
import type { ImportProgress, ImportResult } from "@/lib/model/views";
import { importFiles } from "@/lib/pipeline/import-files";
import type { TeamRule } from "@/lib/rules/classifier";
import { commitImport, readImports } from "@/lib/storage/imports";
import { readCheckpoint, readCursors } from "@/lib/storage/incidents";
import { readScopes } from "@/lib/storage/inventory";
import { explained } from "@/lib/storage/open";
import type { Database } from "@/lib/storage/schema";
import { withClaim } from "@/lib/storage/with-claim";

export function storeFiles(
  database: Database,
  inputs: Input[],
  teamRules: TeamRule[],
  onProgress: (progress: ImportProgress) => void,
  by?: string,
): Promise<ImportResult> {
  return withClaim(database, FILES_SCOPE.key, async (sql) => {
    const isFirst = !(await explained(database, readScopes(sql))).some(({ key }) => key === FILES_SCOPE.key);
    return importFiles(inputs, {
      classifier: createClassifier(teamRules),
      checkpoint: await explained(database, readCheckpoint(sql, FILES_SCOPE.key, { withSeries: false })),
      readCursors: isFirst ? undefined : (keys) => explained(database, readCursors(sql, FILES_SCOPE.key, keys)),
      earlier: await explained(database, readImports(sql)),
      by,
      onProgress,
      commit: (record, imported) =>
        explained(
          database,
          database.bulkWrite(() => commitImport(sql, record, imported, Date.now())),
        ),
    });
  });
}
