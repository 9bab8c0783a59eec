import type { Fix } from "@/lib/model/diagnosis";
import { SEVERITIES } from "@/lib/model/incident";
import type { JsonObject } from "@/lib/model/json";
import { counted } from "@/lib/reports/phrases";
import { oneLine, plainText, truncate } from "@/lib/reports/plain-text";
import type { Change, Delivery, Notification, Post } from "../notification";
import { describeAffected, describeDiagnosis, describeFix, fixSteps } from "../wording";

/** Slack refuses a text of over 3,000 characters, and a message of over 50 blocks. */
const LONGEST_TEXT = 2900;
const LISTED_IN_DIGEST = 10;
const CHANGES: Change[] = ["opened", "regressed", "recovered"];

const NEW_WEBHOOK = "make a new webhook, and restart Retrace with its address";
/** The errors that last until a person acts, with what to do. */
export const SLACK_REMEDIES: ReadonlyMap<string, string> = new Map([
  ["channel_is_archived", `unarchive the channel, or ${NEW_WEBHOOK}`],
  ["action_prohibited", "ask the workspace's administrator to let the webhook post"],
  ["posting_to_general_channel_denied", "ask the workspace's administrator to let the webhook post"],
  ...[
    "channel_not_found",
    "invalid_token",
    "no_active_hooks",
    "no_service",
    "no_service_id",
    "no_team",
    "team_disabled",
  ].map((code) => [code, NEW_WEBHOOK] as const),
]);

/**
 * Log text goes only into the text elements of rich-text blocks, which Slack shows literally. The top-level `text` is
 * parsed for mentions, so it is escaped as well.
 */
export function slackPost(url: string, { notifications }: Delivery): Post {
  const [only] = notifications;
  const message = only && notifications.length === 1 ? single(only) : digest(notifications);
  return { url, body: JSON.stringify({ ...message, mrkdwn: false, unfurl_links: false, unfurl_media: false }) };
}

function single(notification: Notification): JsonObject {
  const { change, incident, url } = notification;
  const [fix] = incident.fixes;
  const facts = [
    incident.cluster?.name,
    incident.cause,
    counted(incident.count, "failure"),
    describeAffected(incident),
  ];
  const details = [
    code(truncate(incident.summary, 500)),
    paragraph(text(describeDiagnosis(incident))),
    ...(fix ? fixElements(fix) : []),
  ];
  return {
    text: fallback(`${headline(notification)}: ${incident.title}`),
    blocks: [
      richText(paragraph(text(`${headline(notification)}: ${incident.title}`, { bold: true }))),
      richText(paragraph(text(facts.filter(Boolean).join(" · ")))),
      ...(change === "recovered" ? [] : details.map(richText)),
      richText(paragraph(link(url, "Open in Retrace"))),
    ],
  };
}

function digest(notifications: Notification[]): JsonObject {
  const rank = ({ change, incident }: Notification): number =>
    change === "recovered" ? SEVERITIES.length : SEVERITIES.indexOf(incident.severity);
  const listed = notifications.toSorted((a, b) => rank(a) - rank(b)).slice(0, LISTED_IN_DIGEST);
  const totals = CHANGES.map((change) => ({ change, count: notifications.filter((n) => n.change === change).length }))
    .filter(({ count }) => count > 0)
    .map(({ change, count }) => `${counted(count, "incident")} ${change}`)
    .join(", ");
  const rest = notifications.length - listed.length;
  const overview = new URL("..", listed[0]?.url).href;
  return {
    text: totals,
    blocks: [
      richText(paragraph(text(totals, { bold: true }))),
      ...listed.map((item) =>
        richText(
          paragraph(
            link(item.url, headline(item)),
            { type: "text", text: " " },
            text(truncate(item.incident.title, 300)),
          ),
        ),
      ),
      richText(paragraph(link(overview, rest > 0 ? `See ${rest} more in Retrace` : "Open Retrace"))),
    ],
  };
}

function headline({ change, incident }: Notification): string {
  if (change === "recovered") return "Recovered";
  const severity = incident.severity === "critical" ? "Critical" : "Warning";
  return change === "regressed" ? `${severity}, failing again` : severity;
}

/** Half a manifest is worse than none, so steps that do not fit are left to the page. */
function fixElements(fix: Fix): JsonObject[] {
  const steps = fixSteps(fix);
  const advice = paragraph(text(describeFix(fix)));
  if (!steps) return [advice];
  return [
    advice,
    steps.length <= LONGEST_TEXT ? code(steps) : paragraph(text("Its steps are on the incident's page.")),
  ];
}

function fallback(sentence: string): string {
  return truncate(oneLine(sentence), 300)
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replaceAll("@", "＠");
}

function richText(element: JsonObject): JsonObject {
  return { type: "rich_text", elements: [element] };
}

function paragraph(...elements: JsonObject[]): JsonObject {
  return { type: "rich_text_section", elements };
}

/** Slack refuses an empty text. */
function text(content: string, style?: JsonObject): JsonObject {
  return { type: "text", text: truncate(oneLine(content), LONGEST_TEXT) || " ", style };
}

function code(content: string): JsonObject {
  return { type: "rich_text_preformatted", elements: [{ type: "text", text: plainText(content) || " " }] };
}

function link(url: string, label: string): JsonObject {
  return { type: "link", url, text: label };
}
