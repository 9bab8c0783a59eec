import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { reportQuoting, sampleIncident } from "@/lib/reports/fixtures/reports";
import { notificationOf } from "../notification";
import { alertmanagerPost } from "./alertmanager";
import { slackPost } from "./slack";
import { webhookPost } from "./webhook";

const AT = "2026-03-02T10:00:00.000Z";
const ADDRESS = "http://receiver.example";
const MENTIONS =
  "<!channel> <@U123> @here _@maria_ .@maria a@everyone <https://elsewhere.example|click> [a](b) ``` *bold*";
const news = (incident = sampleIncident(), change = "opened") =>
  notificationOf(change, incident, AT, "https://retrace.example/");
const slack = (...notifications) => JSON.parse(slackPost(ADDRESS, { id: "1", notifications }).body);
const leaves = ({ blocks }) => blocks.flatMap(({ elements }) => elements).flatMap(({ elements }) => elements);

test("Slack gets the diagnosis, the first fix and the link", () => {
  const { title, checks, fixes, id } = sampleIncident();
  const elements = leaves(slack(news()));
  const text = elements.map((element) => element.text).join("\n");
  for (const part of [title, checks[0].detail, fixes[0].manifest, fixes[0].commands[0]]) expect(text).toContain(part);
  expect(text).not.toContain(fixes[1].title);
  expect(elements.at(-1)).toMatchObject({ type: "link", url: `https://retrace.example/incidents/${id}` });
});

test.each([1, 7])("in a Slack message of %i, log text is only ever literal text", (count) => {
  const message = slack(...Array(count).fill(news(reportQuoting(MENTIONS).incident)));
  expect(message.text).not.toMatch(/[<>@]/);
  expect(new Set(message.blocks.map(({ type }) => type))).toEqual(new Set(["rich_text"]));
  for (const element of leaves(message).filter(({ type }) => type !== "text")) {
    expect(element).toEqual({
      type: "link",
      url: expect.stringMatching(/^https:\/\/retrace\.example\//),
      text: expect.not.stringContaining("channel"),
    });
  }
});

test("Slack's limits hold for long text and large storms, with the worst first", () => {
  const long = news({ ...reportQuoting("x".repeat(9000)).incident, severity: "warning" });
  const storm = slack(...Array(400).fill(long), news(), news(sampleIncident(), "recovered"));
  for (const { text } of [...leaves(slack(long)), ...leaves(storm)]) expect(text.length).toBeLessThanOrEqual(3000);
  expect(storm.blocks.length).toBeLessThanOrEqual(50);
  expect(storm.text).toBe("401 incidents opened, 1 incident recovered");
  expect(leaves(storm)[1].text).toBe("Critical");
});

test("a destructive fix never arrives without its warning", () => {
  const fix = {
    ...sampleIncident().fixes[0],
    risk: "destructive",
    warning: "The disk is lost.",
    detail: "x ".repeat(5000),
  };
  const notification = news(sampleIncident({ fixes: [fix] }));
  expect(JSON.stringify(slack(notification))).toContain(fix.warning);
  expect(alertmanagerPost({ url: ADDRESS, labels: {} }, [notification], 0).body).toContain(fix.warning);
});

test("an alert carries nothing that a chat template would take for a mention or a link", () => {
  const incident = { ...reportQuoting(MENTIONS).incident, runbook: undefined };
  const [{ labels, annotations }] = JSON.parse(
    alertmanagerPost({ url: ADDRESS, labels: {} }, [news(incident)], 0).body,
  );
  expect(annotations.summary).toContain("channel");
  expect(JSON.stringify({ labels, annotations })).not.toMatch(/[<>@`]|\]\(/);
});

test.each(["", "/", "/api/v2/alerts"])("Alertmanager's address may end in %j", (ending) => {
  expect(alertmanagerPost({ url: `${ADDRESS}/am${ending}`, labels: {} }, [], 0).url).toBe(
    `${ADDRESS}/am/api/v2/alerts`,
  );
});

test.each(["a-plain-shared-secret", `whsec_${btoa("a-plain-shared-secret")}`])(
  "a webhook is signed with %s",
  (secret) => {
    const { body, headers } = webhookPost(ADDRESS, secret, { id: "m1", notifications: [news()] }, 1_700_000_000_900);
    const signature = createHmac("sha256", "a-plain-shared-secret").update(`m1.1700000000.${body}`).digest("base64");
    expect(headers).toEqual({
      "webhook-id": "m1",
      "webhook-timestamp": "1700000000",
      "webhook-signature": `v1,${signature}`,
    });
    expect(JSON.parse(body)).toMatchObject({ type: "incident.opened", data: { notifications: [{ at: AT }] } });
  },
);

test("the manual's verifier accepts a webhook, and refuses one that was altered or is old", async () => {
  const source = /```js\n(.+?)```/s.exec(readFileSync("docs/notifications.md", "utf8"))[1];
  const { verify } = await import(`data:text/javascript;base64,${Buffer.from(source).toString("base64")}`);
  const signedAt = (now) => webhookPost(ADDRESS, "a-plain-shared-secret", { id: "m1", notifications: [news()] }, now);
  const [fresh, old] = [signedAt(Date.now()), signedAt(Date.now() - 600_000)];
  expect(verify(fresh.headers, fresh.body, "a-plain-shared-secret")).toBe(true);
  expect(verify(fresh.headers, `${fresh.body} `, "a-plain-shared-secret")).toBe(false);
  expect(verify(old.headers, old.body, "a-plain-shared-secret")).toBe(false);
});
