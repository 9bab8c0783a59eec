import { BoundedMap } from "@/lib/model/bounded-map";
import { detach } from "@/lib/model/detach";
import type { Entry, Origin } from "@/lib/model/entry";
import { qualifiedName, type Ref } from "@/lib/model/ref";
import type { Millis } from "@/lib/model/time";
import { createLogReader, type LogReader } from "@/lib/parsing/log-reader";
import { type Boundary, boundaryOf, mayBeBoundary } from "./boundaries";

const REMEMBERED = { attempts: 20_000, subjects: 20_000 };
const LONGEST_INTRODUCTION = 1000;
const ATTEMPT_ID = /(?:econcile(?:ID|Id|_id)|traceid)\W{1,8}([\w-]{1,64})/;

/** An object, as one controller works on it. */
export interface Subject {
  controller?: string;
  object: Ref;
  guessed?: boolean;
  /** The object's qualified name. Every line looks it up, which is several times quicker with the same string. */
  key: string;
}

/** A line that belongs to an attempt. It has the attempt's id, or else it opens or closes one. */
export interface Sighting {
  subject: Subject;
  text: string;
  /** Null for a later line of an attempt in a file, which is not parsed. */
  time: Millis | null;
  origin?: Origin;
  id?: string;
  /** No earlier line had this id. */
  isFirst?: boolean;
  boundary?: Boundary & { message: string };
}

/** Ties one log's raw lines to attempts. It parses at most one line of each, and for a familiar object none. */
export class AttemptSpotter {
  private readonly byAttempt = new BoundedMap<string, Subject>(REMEMBERED.attempts);
  private readonly byIntroduction = new BoundedMap<string, Subject>(REMEMBERED.subjects);
  private readonly reader: LogReader;
  private parsed: Entry[] = [];

  constructor(
    now: Millis,
    private readonly origin?: Origin,
  ) {
    this.reader = createLogReader({ emit: (entry) => this.parsed.push(entry), origin, now });
  }

  spot(text: string, time?: Millis): Sighting | undefined {
    const match = ATTEMPT_ID.exec(text);
    if (match?.[1]) return this.spotById(detach(match[1]), text, match.index, time);
    const entry = mayBeBoundary(text) ? this.parse(text, time) : undefined;
    const boundary = entry && boundaryOf(entry.message);
    const subject = boundary && structuredClone(subjectIn(entry));
    return (
      subject && {
        subject,
        text,
        time: entry.time,
        origin: this.origin,
        boundary: { ...boundary, message: entry.message },
      }
    );
  }

  private spotById(id: string, text: string, idAt: number, time: Millis | undefined): Sighting | undefined {
    const { origin } = this;
    const known = this.byAttempt.get(id);
    if (known) return { subject: known, text, time: time ?? null, origin, id };

    const introduction = time === undefined ? undefined : introductionIn(text, idAt);
    const familiar = introduction === undefined ? undefined : this.byIntroduction.get(introduction);
    const entry = familiar ? undefined : this.parse(text, time);
    const subject = familiar ?? (entry?.attemptId === id ? structuredClone(subjectIn(entry)) : undefined);
    if (!subject) return undefined;
    if (!familiar && introduction && names(introduction, subject))
      this.byIntroduction.set(detach(introduction), subject);
    this.byAttempt.set(id, subject);
    return { subject, text, time: time ?? entry?.time ?? null, origin, id, isFirst: true };
  }

  private parse(text: string, time: Millis | undefined): Entry | undefined {
    this.reader.push(text, time);
    this.reader.flush();
    return this.parsed.splice(0)[0];
  }
}

/** Its texts are slices of the line, so whoever keeps it clones it. */
export function subjectIn({ controller, object, objectGuessed }: Entry): Subject | undefined {
  return object && { controller, object, guessed: objectGuessed, key: qualifiedName(object) };
}

/** A logger repeats its controller and its object before each id, in the same words. */
function introductionIn(text: string, idAt: number): string | undefined {
  const start = text.indexOf("controller");
  return start >= 0 && start < idAt && idAt - start < LONGEST_INTRODUCTION ? text.slice(start, idAt) : undefined;
}

/** Some loggers sort their keys, and then part of the subject comes after the id. */
function names(introduction: string, { controller, object: { kind, namespace, name } }: Subject): boolean {
  return [controller, kind, namespace, name].every((part) => !part || introduction.includes(`"${part}"`));
}
