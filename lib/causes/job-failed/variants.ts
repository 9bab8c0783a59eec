import { getAll } from "@/lib/diagnosis/advice/kubectl";
import { forAffected } from "@/lib/rules/phrases";
import { capture } from "@/lib/rules/text/patterns";
import type { Variant } from "../cause";
import { fixFromText } from "../fix";

const JOB_NAME = [
  /job "?([a-z\d][a-z\d.-]*)"? failed/,
  /name: ([a-z\d.-]+), kind: Job, status: Failed/,
  /\bJob\/(?:[a-z\d-]+\/)?([a-z\d.-]+)(?: not ready\.)? status: '?Failed/,
];

export const variants: Variant[] = [
  {
    name: "hook",
    title: "A Job that it waits for has failed",
    explanation:
      "A hook or another step runs as a Job, and that Job has given up. Waiting does not help: the reason is in the log of its pods.",
    signs: {
      stated: [
        /job (\S+ )?failed: (backofflimitexceeded|deadlineexceeded)/,
        // Tools that wait with kstatus call it not ready, and give its status as Failed.
        /(kind: job,|\bjob\/\S+( not ready\.)?) status: '?failed/,
      ],
    },
    describe: ({ text }) => ({
      facts: { targetKind: "Job", targetName: capture(text, ...JOB_NAME) },
    }),
    headline: (incident) =>
      `${incident.facts.targetName ? `Job ${incident.facts.targetName}` : "A Job"} has failed for good${forAffected(incident)}`,
    advise: (found) => [
      fixFromText(found, {
        title: `Read the log of ${found.record.facts.targetName ? `Job ${found.record.facts.targetName}` : "the Job that failed"}`,
        detail:
          "It does not run again by itself. Mend what its pods report, then repeat the step. If it has been cleaned up, follow its log during the next attempt.",
        commands: [getAll({ kind: "jobs", namespace: found.subjects[0]?.ref.namespace })],
        risk: "look",
      }),
    ],
    examples: [
      "pre-upgrade hooks failed: job migrate failed: BackoffLimitExceeded",
      "pre-upgrade hooks failed: resource not ready, name: migrate, kind: Job, status: Failed",
      "post-install hooks failed: resource Job/shop/seed not ready. status: Failed, message: Job Failed. failed: 1/1",
      "health check failed after 2s: failed early due to stalled resources: [Job/shop/migrate status: 'Failed']",
    ],
  },
];
