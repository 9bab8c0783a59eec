import { randomBytes } from "node:crypto";
import { RequestError } from "@/lib/model/errors";
import type { IncidentRecord } from "@/lib/model/incident";
import type { IncidentReport, SnapshotInfo } from "@/lib/model/views";
import { readSnapshot, revokeSnapshot, type SnapshotContent, saveSnapshot } from "@/lib/storage/snapshots";
import { filterAsync, type Reading } from "./reading";

export async function createSnapshot(
  { sql, access }: Reading,
  subject: IncidentRecord,
  report: IncidentReport,
  masked: boolean,
): Promise<SnapshotInfo> {
  const id = randomBytes(16).toString("hex");
  const info = {
    id,
    incidentId: subject.id,
    createdAt: report.createdAt,
    createdBy: access.viewer?.name ?? null,
    masked,
  };
  await saveSnapshot(sql, info, { report, subject });
  return info;
}

/** A frozen report cannot be narrowed, so it opens only for someone who may see all of its incident. */
async function requireSnapshot({ sql, access }: Reading, id: string): Promise<SnapshotContent> {
  const snapshot = await readSnapshot(sql, id);
  if (snapshot?.content === null)
    throw new RequestError("revoked", "This snapshot was revoked, and its content erased.");
  const content = snapshot?.content;
  if (content && (await access.narrow(content.subject)) === content.subject) return content;
  throw new RequestError(
    "not-found",
    `There is no snapshot with this id here${access.viewer ? " that you may see" : ""}.`,
  );
}

export async function openSnapshot(reading: Reading, id: string): Promise<IncidentReport> {
  const { report, subject } = await requireSnapshot(reading, id);
  const { origins, scope } = subject;
  const readable = await filterAsync(origins, (origin) => reading.access.canReadLogs(scope, origin));
  if (readable.length === origins.length) return report;
  const failures = report.failures.map((failure) =>
    failure.witness === "log" ? { ...failure, raw: null, surroundings: undefined } : failure,
  );
  return { ...report, failures };
}

export async function revoke(reading: Reading, id: string): Promise<void> {
  await requireSnapshot(reading, id);
  await revokeSnapshot(reading.sql, id);
}
