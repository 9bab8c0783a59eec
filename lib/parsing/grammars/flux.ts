import { splitNameDotNamespace } from "../identity/names";
import { levelOf } from "../levels";
import type { Grammar } from "./grammar";

/** The output of `flux logs`. */
export const flux: Grammar = {
  id: "flux",
  header: /^(debug|info|error) ([A-Z]\w{1,62})(?:\/([a-z0-9.-]{1,320}))? - /,
  parse: (text, [header, level, kind = "", name]) => ({
    message: text.slice(header.length),
    level: levelOf(level),
    controller: kind.toLowerCase(),
    object: name ? { kind, ...splitNameDotNamespace(name) } : undefined,
  }),
  samples: [
    {
      text: "2026-01-01T00:00:00.000Z error HelmRelease/kiln.v2.ceramics - install failed",
      expect: { message: "install failed", object: { kind: "HelmRelease", namespace: "ceramics", name: "kiln.v2" } },
    },
  ],
};
