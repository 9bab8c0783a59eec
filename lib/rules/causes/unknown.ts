import { affected, quoted } from "../phrases";
import type { Rule } from "../rule";

export const unknown: Rule = {
  id: "unknown",
  title: "A failure of no known cause",
  explanation:
    "Something failed, and its message fits none of the known causes. Failures whose messages differ only in names and numbers are grouped together. The lines around it are the best lead, and a team rule can give it a name and a fix.",
  signs: {},
  describe: () => ({}),
  headline: (incident) =>
    `${affected(incident)} ${incident.resources.length > 1 ? "report" : "reports"}: ${quoted(incident)}`,
  examples: [{ text: "running the restore hook: exit status 3", template: "running the restore hook: exit status *" }],
};
