import type { Prefix } from "./prefix";

/** A node's /var/log/pods files, after their timestamp. The runtime splits long lines into `P` fragments. */
export const cri: Prefix = {
  id: "cri",
  pattern: /^(?<stream>stdout|stderr) (?:F|(?<partial>P))(?: |$)/,
  samples: [{ text: "2026-01-01T00:00:00.000000001Z stderr F ", time: "2026-01-01T00:00:00Z" }],
};
