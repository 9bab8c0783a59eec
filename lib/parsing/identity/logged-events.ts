import type { Entry } from "@/lib/model/entry";
import type { Ref } from "@/lib/model/ref";
import { levelOf } from "../levels";
import { textAt } from "./keys";
import { groupOf, makeRef } from "./names";

const REFERENCE =
  /ObjectReference\{Kind:\\?"?(\w{0,63})\\?"?, ?Namespace:\\?"?([a-z0-9-]{0,63})\\?"?, ?Name:\\?"?([\w.:-]{1,253})(?:[^}]{0,100}?APIVersion:\\?"?([\w./-]{1,253}))?/;
const RECORDED = /\): type: '(\w{1,20})' reason: '([^']{0,128})' /;

function referenceIn(text: string): Ref | undefined {
  const match = REFERENCE.exec(text);
  return match?.[3] ? makeRef(match[3], match[2], match[1], groupOf(match[4])) : undefined;
}

/** client-go logs the events that it records, and those that it could not store. */
export function readLoggedEvent(entry: Pick<Entry, "message" | "fields" | "level" | "object" | "reason">): void {
  const { message, fields } = entry;
  const recorded = message.startsWith("Event(") ? RECORDED.exec(message) : null;
  if (recorded) {
    entry.object = referenceIn(message);
    entry.level = levelOf(recorded[1]) ?? entry.level;
    entry.reason = recorded[2];
    entry.message = message.slice(recorded.index + recorded[0].length);
  } else if (/^(?:Server rejected|Unable to write) event/.test(message)) {
    // The dumped event is about some other failure, but says whose history is being lost.
    entry.object = referenceIn(textAt(fields, "event") ?? message);
  } else if (typeof fields.reason === "string" && "object" in fields) {
    // Early controller-runtime has the type as its message.
    const type = textAt(fields, "type") ?? message;
    if (type !== "Warning" && type !== "Normal") return;
    entry.level = levelOf(type) ?? entry.level;
    entry.reason = fields.reason;
    entry.message = textAt(fields, "message", "note") ?? message;
  }
}
