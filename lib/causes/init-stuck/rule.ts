import { blameWorkload } from "@/lib/rules/facts/pods";
import { culpritName, quoted } from "@/lib/rules/phrases";
import { only, type Rule, type SignTest } from "@/lib/rules/rule";
import { capture } from "@/lib/rules/text/patterns";

const isAboutPod: SignTest = ({ object }) => object?.kind === "Pod";

export const rule: Rule = {
  title: "An init container does not finish",
  explanation:
    "A pod's containers start only once each init container has exited. This one has waited in a loop for more than three minutes, as for a service or a file, or has worked for more than ten. Kubernetes sets it no deadline and reports nothing.",
  notThis: "One that exits with an error is a crash loop. A sidecar, with restartPolicy: Always, is meant to run on.",
  signs: { overriding: only(isAboutPod, /init container \S+ has not finished/) },
  describe: ({ text, object }) => ({
    facts: { container: capture(text, /init container (\S+) has/) },
    culprit: blameWorkload(object),
    template: "an init container does not finish",
  }),
  headline(incident) {
    const { container, reason } = incident.facts;
    const lastWords = reason ? `, whose log says: ${quoted({ ...incident, summary: reason })}` : "";
    return `A pod${incident.culprit ? ` of ${culpritName(incident)}` : ""} is held up by ${container ? `init container ${container}` : "an init container"}${lastWords}`;
  },
};
