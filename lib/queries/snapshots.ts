import { randomBytes } from "node:crypto";
import { RequestError } from "@/lib/model/errors";
import type { IncidentRecord } from "@/lib/model/incident";
import type { IncidentReport, ListedSnapshot, SnapshotInfo } from "@/lib/model/views";
import {
  listSnapshots,
  readSnapshot,
  revokeSnapshot,
  type SnapshotContent,
  saveSnapshot,
} from "@/lib/storage/snapshots";
import { hidesFailures, narrowReport } from "./narrow-report";
import { encodeCursor, type PageRequest, pageOf, type Rank } from "./page";
import type { ViewerStore } from "./viewer-store";

export function createSnapshot(
  { sql, access }: ViewerStore,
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
  return saveSnapshot(sql, info, { report, subject });
}

interface Found extends SnapshotContent {
  info: SnapshotInfo;
  /** What this viewer may see of the subject, if they may open the snapshot. */
  visible: IncidentRecord | undefined;
  mayRevoke: boolean;
}

/** Undefined where the viewer may not know of it. Its author always may, so that they can revoke it. */
async function find({ access }: ViewerStore, info: SnapshotInfo, content: SnapshotContent): Promise<Found | undefined> {
  const narrowed = await access.narrow(content.subject);
  // Pseudonyms cannot be told apart by access, so a masked report opens only for someone who may see all of it.
  const visible = narrowed && (narrowed === content.subject || !info.masked) ? narrowed : undefined;
  const isOwn = info.createdBy === access.viewer?.name;
  if (!visible && !isOwn) return undefined;
  const mayRevoke = isOwn || (visible !== undefined && !hidesFailures(content.subject, visible));
  return { ...content, info, visible, mayRevoke };
}

function notFound({ access }: ViewerStore): RequestError {
  return new RequestError(
    "not-found",
    `There is no snapshot with this id here${access.viewer ? " that you may see" : ""}.`,
  );
}

async function requireSnapshot(viewerStore: ViewerStore, id: string): Promise<Found> {
  const snapshot = await readSnapshot(viewerStore.sql, id);
  if (snapshot?.content === null)
    throw new RequestError("revoked", "This snapshot was revoked, and its content erased.");
  const found = snapshot?.content && (await find(viewerStore, snapshot.info, snapshot.content));
  if (!found) throw notFound(viewerStore);
  return found;
}

/** A snapshot grants nothing: it is cut down to what its reader, and not its author, may see now. */
export async function openSnapshot(viewerStore: ViewerStore, id: string): Promise<IncidentReport> {
  const { report, subject, visible } = await requireSnapshot(viewerStore, id);
  if (!visible) throw notFound(viewerStore);
  return viewerStore.access.viewer ? narrowReport(viewerStore, report, subject, visible) : report;
}

const rankOf = ({ createdAt, id }: SnapshotInfo): Rank => [-Date.parse(createdAt), 0, id];

/** Those that the viewer may open or revoke, latest first. Access is decided on each one's content, so only a page is read. */
export async function listVisibleSnapshots(
  viewerStore: ViewerStore,
  { limit, cursor }: PageRequest,
  incidentId?: string,
): Promise<{ snapshots: ListedSnapshot[]; nextCursor: string | null }> {
  const { sql, index } = viewerStore;
  const all = await listSnapshots(sql, incidentId);
  const snapshots: ListedSnapshot[] = [];
  for (const info of pageOf(all, rankOf, { limit: all.length, cursor }).items) {
    const content = (await readSnapshot(sql, info.id))?.content;
    const found = content && (await find(viewerStore, info, content));
    if (!found) continue;
    const last = snapshots[limit - 1];
    if (last) return { snapshots, nextCursor: encodeCursor(rankOf(last)) };
    const { visible, mayRevoke } = found;
    const hasIncident = visible !== undefined && (await index.find(info.incidentId)) !== undefined;
    snapshots.push({ ...info, title: visible?.title ?? null, hasIncident, mayRevoke });
  }
  return { snapshots, nextCursor: null };
}

export async function revoke(viewerStore: ViewerStore, id: string): Promise<void> {
  if (!(await requireSnapshot(viewerStore, id)).mayRevoke) {
    throw new RequestError("forbidden", "Only its author, or someone who may see all of it, can revoke a snapshot.");
  }
  await revokeSnapshot(viewerStore.sql, id);
}
