import { LABEL, type Prefix } from "./prefix";

/** A name and a bar, as Docker Compose, Tilt and Zuul write. */
export const piped: Prefix = {
  id: "piped",
  pattern: new RegExp(
    String.raw`^(?:\| )?(?<stream>[a-z][\w.-]{1,252})(?: > (?<container>${LABEL}))? {1,40}[|│](?: |$)`,
  ),
  samples: [
    { text: "kiln-1  | " },
    { text: "kiln-0 > manager | ", origin: { container: "manager" } },
    { text: "2026-01-01 00:00:00.000001 | builder-2 | " },
  ],
};
