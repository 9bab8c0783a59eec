import { existsSync } from "node:fs";
import { resolve } from "node:path";
import envPaths from "env-paths";
import { UserError } from "@/lib/model/errors";
import { copyStore } from "@/lib/storage/copy";
import { databaseFileIn, lockDataDir } from "@/lib/storage/data-dir";
import { explainStorageError, openAndMigrate } from "@/lib/storage/open";

export async function copy(flags: { dataDir?: string; databaseUrl: string }): Promise<void> {
  const dataDir = resolve(flags.dataDir ?? envPaths("retrace", { suffix: "" }).data);
  const file = databaseFileIn(dataDir);
  if (!existsSync(file)) throw new UserError(`There is no store at ${file}; name its folder with --data-dir.`);

  // The lock keeps a running Retrace from writing between one table and the next.
  const unlock = lockDataDir(dataDir);
  const source = await openAndMigrate({ file });
  const target = await openAndMigrate({ url: flags.databaseUrl });
  try {
    const counts = await copyStore(source, target);
    const rows = [...counts.values()].reduce((sum, count) => sum + count, 0);
    process.stdout.write(`Copied ${file}. Incidents: ${counts.get("incidents")}. Rows in all: ${rows}.\n`);
  } catch (error) {
    throw new UserError(explainStorageError("The copy, of which nothing was kept,", error));
  } finally {
    await Promise.all([source.close(), target.close()]);
    unlock();
  }
}
