import { ansible } from "./ansible";
import { bracketed } from "./bracketed";
import { capnslog } from "./capnslog";
import { commandError } from "./command-error";
import { dotnet } from "./dotnet";
import { eventRow } from "./event-row";
import { exception } from "./exception";
import { flux } from "./flux";
import type { Grammar } from "./grammar";

import { java } from "./java";
import { json } from "./json";
import { klog } from "./klog";
import { kopf } from "./kopf";
import { levelled } from "./levelled";
import { logfmt } from "./logfmt";
import { logrusTerminal } from "./logrus-terminal";
import { panic } from "./panic";
import { pythonLogging } from "./python-logging";
import { rust } from "./rust";
import { zapConsole } from "./zap-console";

/** The first whose header matches reads the line, so the commonest and the most particular come first. */
export const GRAMMARS: Grammar[] = [
  json,
  klog,
  logfmt,
  flux,
  java,
  rust,
  zapConsole,
  logrusTerminal,
  capnslog,
  bracketed,
  kopf,
  pythonLogging,
  dotnet,
  levelled,
  eventRow,
  panic,
  exception,
  ansible,
  commandError,
];

/** The commonest prefixes. Knowing them at sight saves trying every header in vain. */
const PREFIXED = /^(?:\d{4}-\d\d-\d\d[T ]\d|\[pod\/|std(?:out|err) [FP] )/;

export function grammarOf(text: string): Grammar | undefined {
  if (text.startsWith('{"')) return json;
  if (klog.header.test(text)) return klog;
  if (PREFIXED.test(text)) return undefined;
  for (const grammar of GRAMMARS) if (grammar.header.test(text)) return grammar;
  return undefined;
}
