import type { Prefix } from "./prefix";

/** The host and unit that journalctl and syslog write after their timestamp. */
export const journald: Prefix = {
  id: "journald",
  pattern: /^(?<stream>[\w.-]{1,253} [\w.@/-]{1,100}\[\d{1,10}\]):(?: |$)/,
  samples: [{ text: "Jan  1 00:00:00 node-1 kubelet[812]: " }],
};
