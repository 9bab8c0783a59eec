import { type KeyboardEvent, type ReactElement, type ReactNode, useState } from "react";
import { incidentAddress } from "@/components/api/addresses";
import { send } from "@/components/api/client";
import { ConfirmAction } from "@/components/api/confirm-action";
import { useAction, useServerStatus } from "@/components/api/hooks";
import { ErrorNotice } from "@/components/api/loaded";
import { MarkList } from "@/components/timeline/mark-list";
import { Button } from "@/components/ui/button";
import { Panel } from "@/components/ui/panel";
import { Popover } from "@/components/ui/popover";
import { faultOfNote } from "@/lib/model/note";
import type { IncidentDetail, MarkView } from "@/lib/model/views";

interface NoteEditorProps {
  label: string;
  submitLabel: string;
  initial?: string;
  save(text: string): Promise<unknown>;
  onSaved?(): void;
}

function NoteEditor({ label, submitLabel, initial = "", save, onSaved }: NoteEditorProps): ReactNode {
  const [text, setText] = useState(initial);
  const write = useAction(save);
  const fault = faultOfNote(text);
  const ready = !fault && !write.isPending;

  function submit(): void {
    // What was typed while it was being saved stays.
    const clear = (): void => setText((current) => (current === text ? "" : current));
    if (ready) write.mutate(text, { onSuccess: onSaved ?? clear });
  }

  function submitOnModEnter({ key, metaKey, ctrlKey }: KeyboardEvent): void {
    if (key === "Enter" && (metaKey || ctrlKey)) submit();
  }

  return (
    <form action={submit} className="grid gap-2">
      <textarea
        aria-label={label}
        placeholder="What have you tried or found?"
        rows={initial ? 5 : 2}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={submitOnModEnter}
        className="field h-auto py-1.5"
      />
      <ErrorNotice error={fault && text.trim() ? new Error(fault) : write.error} />
      <Button small type="submit" disabled={!ready} className="justify-self-end">
        {submitLabel}
      </Button>
    </form>
  );
}

export function NoteForm({ id }: { id: string }): ReactNode {
  const add = (text: string): Promise<unknown> => send("POST", `${incidentAddress(id)}/notes`, { text });
  return <NoteEditor label="Note" submitLabel="Add note" save={add} />;
}

function inlineButton(label: string): ReactElement {
  return (
    <button type="button" className="underline hover:text-ink">
      {label}
    </button>
  );
}

function NoteActions({ note: { id, by, detail } }: { note: MarkView }): ReactNode {
  const status = useServerStatus();
  const [editing, setEditing] = useState(false);
  const isOwn = by === status?.viewer?.name;
  const path = `/notes/${encodeURIComponent(id)}`;
  if (!isOwn && !status?.isAdmin) return null;
  return (
    <>
      {isOwn && " · "}
      {isOwn && (
        <Popover
          label="Edit this note"
          trigger={inlineButton("Edit")}
          open={editing}
          onOpenChange={setEditing}
          className="w-80 p-3"
        >
          <NoteEditor
            label="Edited text"
            submitLabel="Save note"
            initial={detail}
            save={(text) => send("PATCH", path, { text })}
            onSaved={() => setEditing(false)}
          />
        </Popover>
      )}
      {" · "}
      <ConfirmAction
        label="Delete this note"
        trigger={inlineButton("Delete")}
        confirmation="Delete note"
        action={() => send("DELETE", path)}
      >
        This deletes the note for everyone. It cannot be undone.
      </ConfirmAction>
    </>
  );
}

/** Without a form, as in a snapshot, nothing can be changed. */
export function History({ incident, form }: { incident: IncidentDetail; form?: ReactNode }): ReactNode {
  const { history = [] } = incident;
  if (!form && history.length === 0) return null;
  return (
    <Panel title="Notes and history">
      <div className="grid grid-cols-1 gap-3 p-4">
        {form}
        {history.length > 0 && (
          <MarkList
            marks={history}
            annotate={({ edited }) => edited && " · edited"}
            actions={(mark) => form && mark.type === "note" && <NoteActions note={mark} />}
          />
        )}
      </div>
    </Panel>
  );
}
