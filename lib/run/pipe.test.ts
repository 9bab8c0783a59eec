import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { sniffPipe } from "./pipe";

it.concurrent.each([
  ["a log", true, '{"level":"info","msg":"Starting"}\n'],
  ["a log with a header in brackets", true, "[2026-05-04 10:00:00,000] kopf.objects [INFO    ] Started\n"],
  ["make's chatter", true, "go fmt ./...\n"],
  ["a slow dump in JSON", false, '{\n    "kind": "NodeList",\n'],
  ["a slow dump in YAML", false, "apiVersion: v1\nitems:\n"],
  ["a slow export in CSV", false, "@timestamp,message\n"],
  ["a slow download", false, gzipSync("a line\n")],
])("takes %s for live: %s, and loses no byte", async (_, isLive, opening) => {
  const pipe = new PassThrough();
  pipe.write(opening);
  const sniffed = await sniffPipe(pipe);
  pipe.end("the rest");
  expect(sniffed.isLive).toBe(isLive);
  expect(await buffer(sniffed.stream)).toEqual(Buffer.concat([Buffer.from(opening), Buffer.from("the rest")]));
});

it.each(["", "a whole log\n"])("takes %j, which ends at once, for a file", async (text) => {
  const { isLive, stream } = await sniffPipe(new PassThrough().end(text));
  expect([isLive, String(await buffer(stream))]).toEqual([false, text]);
});
