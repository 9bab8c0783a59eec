import { controller, quoted } from "@/lib/rules/phrases";
import type { SignTest } from "@/lib/rules/rule";
import type { Variant } from "../cause";
import { fixFromText } from "../fix";
import { fileAccess } from "../unknown/local-faults";

/** Python names only the key, so the lookup has to be the last line of source above it, or the last frame. */
const ENVIRON_LOOKUP =
  /(?:\benviron\[.*|(?:<frozen os>|\/os\.py)", line \d+, in __getitem__(?:\n.*raise KeyError.*)?)\n(?:[ ~^]+\n)?\s*KeyError: /;
const UNSET =
  /\benv(?:ironment)? ?var(?:iable)?s? (?:\S+ )?(?:is |was |are )?(?:not (?:set|found|defined)|missing|required|unset|must be set)|\bmissing (?:required )?env(?:ironment)? ?var/;

const lacksVariable: SignTest = ({ lower, stack, text }) =>
  UNSET.test(lower) || (lower.includes("keyerror: ") && ENVIRON_LOOKUP.test(stack || text));

export const variants: Variant[] = [
  {
    name: "crash-loop",
    title: "A container keeps crashing",
    explanation:
      "A container exits soon after each start, so the kubelet waits longer and longer before it starts it again. The program's last lines say why. Wrong settings, a service that it cannot reach, too little memory and a bug are the usual reasons.",
    examples: ["Back-off restarting failed container main"],
  },
  {
    ...fileAccess,
    examples: ["panic: mkdir /data/wal: permission denied", "panic: opening the store: permission denied"],
  },
  {
    name: "environment",
    title: "An environment variable is not set",
    explanation:
      "The program reads a setting from its environment, and crashes because the container has no such variable. The fault is in the pod's template.",
    when: lacksVariable,
    headline: (incident) => `${controller(incident)} crashed for lack of an environment variable: ${quoted(incident)}`,
    advise: (found) => [
      fixFromText(found, {
        title: "Set the variable in the container's environment",
        detail:
          "Add it under env in the workload's pod template, or to the ConfigMap or Secret that envFrom names, and then restart the pod. If this began with an upgrade, the new version may have added or renamed it.",
      }),
    ],
    examples: [
      "panic: environment variable WATCH_NAMESPACE is not set",
      {
        text: "Traceback (most recent call last):",
        continuation: `  File "<frozen os>", line 714, in __getitem__\nKeyError: 'QUEUE'`,
      },
    ],
  },
];
