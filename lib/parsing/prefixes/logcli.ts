import type { Prefix } from "./prefix";

/** The labels that logcli's default output has after its timestamp. */
export const logcli: Prefix = {
  id: "logcli",
  pattern: /^\{(?<labels>(?:\w{1,100}="[^"]{0,500}"(?:, )?){0,50})\}(?: |$)/,
  samples: [
    {
      text: '2026-01-01T00:00:00Z {namespace="ceramics", pod="kiln-0"} ',
      origin: { namespace: "ceramics", pod: "kiln-0" },
      time: "2026-01-01T00:00:00Z",
    },
  ],
};
