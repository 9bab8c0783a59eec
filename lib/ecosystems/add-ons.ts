/** What the cluster's own add-ons say when all is well. */
import type { Ecosystem } from "./ecosystem";

export const coreDns: Ecosystem = {
  id: "coredns",
  logs: {
    speaker: /dns/i,
    routine: [
      {
        // One query has failed, and its client asks again.
        wording: /^plugin\/errors: \d/,
        is: "transient",
        example: "plugin/errors: 2 db.example.com. A: read udp 10.244.0.3:41234->10.0.0.2:53: i/o timeout",
      },
      {
        // Managed clusters import a file of custom settings, which is optional.
        wording: /^no files matching import glob pattern/,
        is: "notice",
        example: "No files matching import glob pattern: custom/*.override",
      },
    ],
  },
  samples: [],
};

export const metricsServer: Ecosystem = {
  id: "metrics-server",
  logs: {
    speaker: /metrics/i,
    routine: [
      {
        // It is unready until its first scrape. A scrape that fails is logged by itself.
        wording: /^failed probe.{0,80}no metrics to serve/,
        is: "harmless",
        example: "Failed probe: no metrics to serve",
      },
    ],
  },
  samples: [],
};
