import { z } from "zod";
import { MAX_NOTE_LENGTH } from "@/lib/model/note";
import { addNote, deleteNote, editNote, muteIncident, unmuteIncident } from "@/lib/queries/triage";
import { requireIncident } from "@/lib/queries/viewer-store";
import { duration } from "../parameters";
import { defineRoute, type Route } from "../route";

const note = z.strictObject({ text: z.string().meta({ minLength: 1, maxLength: MAX_NOTE_LENGTH }) });

export const triageRoutes: Route[] = [
  defineRoute({
    method: "PUT",
    path: "/incidents/:id/mute",
    summary: "Mute an incident for a time, or else until it gets worse",
    body: z.strictObject({ for: duration.optional() }),
    handle: async ({ viewerStore, id, body }) =>
      muteIncident(viewerStore, await requireIncident(viewerStore, id), body.for),
  }),
  defineRoute({
    method: "DELETE",
    path: "/incidents/:id/mute",
    summary: "Lift a mute",
    handle: async ({ viewerStore, id }) => unmuteIncident(viewerStore, await requireIncident(viewerStore, id)),
  }),
  defineRoute({
    method: "POST",
    path: "/incidents/:id/notes",
    summary: "Put a note on an incident's timeline",
    body: note,
    handle: async ({ viewerStore, id, body }) =>
      addNote(viewerStore, await requireIncident(viewerStore, id), body.text),
  }),
  defineRoute({
    method: "PATCH",
    path: "/notes/:id",
    summary: "Change the text of one's own note",
    body: note,
    handle: ({ viewerStore, id, body }) => editNote(viewerStore, id, body.text),
  }),
  defineRoute({
    method: "DELETE",
    path: "/notes/:id",
    summary: "Delete a note",
    handle: ({ viewerStore, id }) => deleteNote(viewerStore, id),
  }),
];
