import { setTimeout as sleep } from "node:timers/promises";
import { RequestError } from "@/lib/model/errors";
import { SECOND } from "@/lib/model/time";
import type { Database, Sql } from "./schema";

const PATIENCE = 20 * SECOND;
const RETRY = 100;

/** Runs a task as a scope's only writer. It waits out a short claim, such as retention's, but not a long import. */
export async function withClaim<T>(database: Database, scopeKey: string, task: (sql: Sql) => Promise<T>): Promise<T> {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(RETRY)) {
    const claim = await database.claim(scopeKey);
    if (claim) return task(claim.sql).finally(claim.release);
  }
  throw new RequestError("busy", "Another import is running; try again when it has finished.");
}
