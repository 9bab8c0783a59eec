import { randomUUID } from "node:crypto";
import { mutedIdOf } from "@/lib/incidents/former-ids";
import { createMute } from "@/lib/incidents/mute";
import { RequestError } from "@/lib/model/errors";
import type { IncidentRecord, Mute } from "@/lib/model/incident";
import type { Mark } from "@/lib/model/mark";
import { faultOfNote } from "@/lib/model/note";
import { formatDuration } from "@/lib/model/time";
import type { MarkView } from "@/lib/model/views";
import { redactNote } from "@/lib/parsing/redact";
import { readNote, removeNote, replaceNote, saveTriage } from "@/lib/storage/triage";
import { markView } from "./incident-view";
import { classesIn, type ViewerStore, visibleMarks } from "./viewer-store";

async function save(
  { sql, index, access, now }: ViewerStore,
  record: IncidentRecord,
  what: Pick<Mark, "type" | "title" | "detail" | "about">,
  mute?: Mute | null,
): Promise<MarkView> {
  const mark = { ...what, id: randomUUID(), time: now, incidentId: record.id, by: access.viewer?.name };
  const saved = await saveTriage(sql, record.scope, mark, mute);
  await index.refresh();
  return markView(saved);
}

function requireWhole({ partial }: IncidentRecord): void {
  if (partial)
    throw new RequestError("forbidden", "A mute holds for everyone, so it takes access to all of the incident.");
}

/** With no duration, until it gets worse. */
export async function muteIncident(viewerStore: ViewerStore, record: IncidentRecord, duration?: number): Promise<Mute> {
  requireWhole(record);
  const mute = createMute(record, viewerStore.now, viewerStore.access.viewer?.name ?? null, duration);
  const title = duration === undefined ? "Muted until it gets worse" : `Muted for ${formatDuration(duration)}`;
  await save(viewerStore, record, { type: "muted", title }, mute);
  return mute;
}

export async function unmuteIncident(viewerStore: ViewerStore, record: IncidentRecord): Promise<void> {
  requireWhole(record);
  const id = mutedIdOf(record, viewerStore.index.mutes);
  if (viewerStore.index.mutes.has(id))
    await save(viewerStore, { ...record, id }, { type: "unmuted", title: "Unmuted" }, null);
}

function noteText(text: string): string {
  const fault = faultOfNote(text);
  if (fault) throw new RequestError("bad-request", fault);
  return redactNote(text.trim());
}

export function addNote(viewerStore: ViewerStore, record: IncidentRecord, text: string): Promise<MarkView> {
  return save(viewerStore, record, { type: "note", title: "Note", detail: noteText(text), about: classesIn(record) });
}

/** A note that the viewer may not see is not found, so that ids reveal nothing. */
async function requireNote(viewerStore: ViewerStore, id: string): Promise<{ note: Mark; record: IncidentRecord }> {
  const { sql, index, access } = viewerStore;
  const note = await readNote(sql, id);
  const stored = note && (await index.find(note.incidentId));
  const record = stored && (await access.narrow(stored));
  if (!note || !record || (await visibleMarks(viewerStore, record.scope, [note])).length === 0) {
    throw new RequestError(
      "not-found",
      `There is no note with this id here${access.viewer ? " that you may see" : ""}.`,
    );
  }
  return { note, record };
}

export async function editNote(viewerStore: ViewerStore, id: string, text: string): Promise<MarkView> {
  const { sql, index, access } = viewerStore;
  const { note, record } = await requireNote(viewerStore, id);
  if (note.by !== access.viewer?.name) throw new RequestError("forbidden", "Only its author can edit a note.");
  const detail = noteText(text);
  if (detail === note.detail) return markView(note);
  // The new text may be about whatever its author sees now, and still about what they saw then.
  const about = new Map(
    [...(note.about ?? []), ...classesIn(record)].map((objects) => [JSON.stringify(objects), objects]),
  );
  const edited = { ...note, detail, about: [...about.values()], edited: true };
  await replaceNote(sql, record.scope, edited);
  await index.refresh();
  return markView(edited);
}

export async function deleteNote(viewerStore: ViewerStore, id: string): Promise<void> {
  const { sql, index, access } = viewerStore;
  const { note, record } = await requireNote(viewerStore, id);
  if (!access.isAdmin && note.by !== access.viewer?.name) {
    throw new RequestError("forbidden", "Only its author, or one of Retrace's administrators, can delete a note.");
  }
  await removeNote(sql, record.scope, id);
  await index.refresh();
}
