import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { UserError } from "@/lib/model/errors";
import { loadNotifyConfig, parseNotifyConfig } from "./config";

const ENV = { HOOK: "https://chat.example/hooks/hunter2\n", KEY: "a-long-enough-secret" };
const parse = (text) => parseNotifyConfig(text, "notify.yaml", ENV);
const receiver = (fields) => `receivers: [{name: a, ${fields}}]`;

test("reads secrets from the environment, and fills in defaults", () => {
  expect(parse(receiver("type: webhook, url: {env: HOOK}, secret: {env: KEY}, match: {severity: critical}"))).toEqual({
    receivers: [
      { name: "a", type: "webhook", url: ENV.HOOK.trim(), secret: ENV.KEY, match: { severity: ["critical"] } },
    ],
    wait: 5000,
    digestAt: 5,
  });
});

test.each([
  ["", "receivers:"],
  ["receivers: []", "at least one receiver"],
  [receiver("type: pager, url: {env: HOOK}"), "receivers[0].type: expected slack, alertmanager or webhook"],
  [receiver("type: slack, url: {env: NOPE}"), "receivers[0].url: the environment variable NOPE is not set. "],
  [receiver("type: slack, url: ftp://chat.example/hunter2"), "http:// or https://"],
  [receiver("type: slack, url: {env: HOOK}, match: {namespaces: [a]}"), '"namespaces"'],
  [receiver("type: slack, url: {env: HOOK}, match: {severity: noise}"), "match.severity"],
  [receiver("type: webhook, url: {env: HOOK}"), "receivers[0].secret"],
  [receiver("type: webhook, url: {env: HOOK}, secret: hunter2"), "at least 16 characters"],
  [`${receiver("type: slack, url: {env: HOOK}")}\nwait: 10`, "wait: expected a duration"],
  [`${receiver("type: slack, url: {env: HOOK}")}\nwait: soon`, "wait: expected a duration"],
  ["receivers: [&a {name: a, type: slack, url: {env: HOOK}}, *a]", "a name of its own"],
  ['receivers:\n  - url: "https://chat.example/hunter2', "on line 2"],
  ["receivers: *missing", "not valid YAML"],
])("refuses %j, without repeating a secret", (text, message) => {
  expect(() => parse(text)).toThrow(UserError);
  expect(() => parse(text)).toThrow(message);
  expect(() => parse(text)).not.toThrow("hunter2");
});

test.each(["utf8", "utf16le"])("reads a file that Windows saved as %s", async (encoding) => {
  const folder = mkdtempSync(join(tmpdir(), "retrace-notify-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "notify.yaml");
  await expect(loadNotifyConfig(file)).rejects.toThrow("there is no such file");
  writeFileSync(file, "\ufeffreceivers:\r\n- name: a\r\n  type: slack\r\n  url: http://chat.example\r\n", encoding);
  expect((await loadNotifyConfig(file)).receivers).toMatchObject([{ url: "http://chat.example" }]);
});
