import { randomUUID } from "node:crypto";
import { createMute } from "@/lib/incidents/mute";
import type { IncidentRecord, Mute } from "@/lib/model/incident";
import type { Mark } from "@/lib/model/mark";
import { formatDuration } from "@/lib/model/time";
import type { MarkView } from "@/lib/model/views";
import { redact } from "@/lib/parsing/redact";
import { saveTriage } from "@/lib/storage/triage";
import { markView } from "./incident-view";
import type { Reading } from "./reading";

async function save(
  { sql, index, access, now }: Reading,
  record: IncidentRecord,
  what: Pick<Mark, "type" | "title" | "detail">,
  mute?: Mute | null,
): Promise<MarkView> {
  const mark = { ...what, id: randomUUID(), time: now, incidentId: record.id, by: access.viewer?.name };
  await saveTriage(sql, record.scope, mark, mute);
  await index.refresh();
  return markView(mark);
}

/** With no duration, until it gets worse. */
export async function muteIncident(reading: Reading, record: IncidentRecord, duration?: number): Promise<Mute> {
  const whole = (await reading.index.find(record.id)) ?? record;
  const mute = createMute(whole, reading.now, reading.access.viewer?.name ?? null, duration);
  const title = duration === undefined ? "Muted until it gets worse" : `Muted for ${formatDuration(duration)}`;
  await save(reading, record, { type: "muted", title }, mute);
  return mute;
}

export async function unmuteIncident(reading: Reading, record: IncidentRecord): Promise<void> {
  if (reading.index.mutes.has(record.id)) await save(reading, record, { type: "unmuted", title: "Unmuted" }, null);
}

export function addNote(reading: Reading, record: IncidentRecord, text: string): Promise<MarkView> {
  return save(reading, record, { type: "note", title: "Note", detail: redact(text) });
}
