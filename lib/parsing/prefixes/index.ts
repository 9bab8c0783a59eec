import { cri } from "./cri";
import { journald } from "./journald";
import { kail } from "./kail";
import { kubectl } from "./kubectl";
import { kubetail } from "./kubetail";
import { logcli } from "./logcli";
import { otherTool } from "./other-tool";
import { piped } from "./piped";
import type { Prefix } from "./prefix";
import { stern, sternAllNamespaces } from "./stern";
import { timestamp } from "./timestamp";

export const PREFIXES: Prefix[] = [
  timestamp,
  cri,
  kubectl,
  kubetail,
  journald,
  logcli,
  kail,
  piped,
  sternAllNamespaces,
  stern,
  otherTool,
];
