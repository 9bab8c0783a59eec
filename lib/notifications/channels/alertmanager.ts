import { MINUTE, type Millis, toRfc3339 } from "@/lib/model/time";
import { oneLine, plainText, truncate } from "@/lib/reports/plain-text";
import type { Notification, Post } from "../notification";
import { describeAffected, describeDiagnosis, describeFix, fixSteps } from "../wording";

/** Alertmanager forgets its alerts when it restarts, and resolves those that are not repeated. */
export const KEEP_ALIVE = MINUTE;
const LIFETIME = 5 * KEEP_ALIVE;
const LONGEST_ANNOTATION = 4000;
const LOOKALIKES: Record<string, string> = { "<": "‹", ">": "›", "@": "＠", "`": "ˋ", "](": "] (" };

export function alertmanagerPost(
  { url, labels }: { url: string; labels: Record<string, string> },
  notifications: Notification[],
  now: Millis,
): Post {
  const target = new URL(url);
  target.pathname = `${target.pathname.replace(/\/(?:api\/v2\/alerts\/?)?$/, "")}/api/v2/alerts`;
  // Only the last word on each alert counts.
  const latest = new Map(notifications.map((notification) => [alertKey(notification), notification]));
  const alerts = [...latest.values()].map((notification) => {
    const resolved = notification.change === "recovered";
    return {
      labels: { ...labels, ...labelsOf(notification) },
      annotations: annotationsOf(notification),
      // Left out, a resolved alert's start is taken from the one that is firing.
      ...(!resolved && { startsAt: toRfc3339(Math.min(now, Date.parse(notification.at))) }),
      endsAt: toRfc3339(resolved ? now : now + LIFETIME),
      generatorURL: notification.url,
    };
  });
  return { url: target.href, body: JSON.stringify(alerts) };
}

/** Labels are an alert's identity: when this changes, the old alert must be resolved. */
export function alertKey(notification: Notification): string {
  return JSON.stringify(labelsOf(notification));
}

function labelsOf({ incident }: Notification): Record<string, string> {
  const namespaces = new Set(incident.resources.map(({ namespace }) => namespace));
  const shared = namespaces.size === 1 ? [...namespaces][0] : undefined;
  return inertValues({
    alertname: "RetraceIncident",
    incident: incident.id,
    cluster: incident.cluster?.name,
    cause: incident.cause,
    severity: incident.severity,
    namespace: shared ?? incident.culprit?.namespace,
  });
}

function annotationsOf({ incident }: Notification): Record<string, string> {
  const [fix] = incident.fixes;
  const steps = fix ? plainText(fixSteps(fix)) : "";
  return {
    ...inertValues({
      summary: incident.title,
      description: describeDiagnosis(incident),
      error: incident.summary,
      resources: describeAffected(incident),
      fix: fix && describeFix(fix),
    }),
    // A command that was shortened or altered is worse than none.
    ...(steps && steps.length <= LONGEST_ANNOTATION && steps === inert(steps) && { fix_steps: steps }),
    ...(incident.runbook && { runbook_url: incident.runbook }),
  };
}

function inertValues(values: Record<string, string | undefined>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) =>
      value ? [[name, inert(truncate(oneLine(value), LONGEST_ANNOTATION))]] : [],
    ),
  );
}

/** Alertmanager's templates pass values on to chat systems unescaped, and some of those see `a@everyone` as a mention. */
function inert(text: string): string {
  return text.replace(
    /[<>`]|\]\(|(?<![a-z0-9])@|@(?=(?:here|channel|everyone|all)\b)/gi,
    (markup) => LOOKALIKES[markup] ?? "",
  );
}
