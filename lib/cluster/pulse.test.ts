import { expect, onTestFinished, test, vi } from "vitest";
import { sightOfSource } from "@/lib/model/sight";
import { reply, scriptedServer } from "./fixtures/scripted-server";
import { discoveryPath, LIVENESS_PATH } from "./paths";
import { takePulse } from "./pulse";

const BEAT = 40;

async function start(script) {
  const { connection } = await scriptedServer(script);
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  let latest;
  void takePulse(connection, { reportSource: (source) => (latest = source) }, stop.signal, BEAT);
  const until = (sight) => vi.waitUntil(() => latest && sightOfSource(latest) === sight && latest, 10_000);
  return { transport: connection.transport, until };
}

test("a route that goes silent is not read, and its dead streams are cut once it is back", async () => {
  let silent = false;
  const { transport, until } = await start(({ pathname }, response) => {
    if (pathname !== LIVENESS_PATH) response.flushHeaders();
    else if (!silent) reply(response, "ok");
  });
  const opened = vi.fn();
  const stream = transport.stream(discoveryPath("api"), { opened, data() {} }, {}).catch((error) => error.message);
  await vi.waitUntil(() => opened.mock.calls.length > 0, 10_000);
  await until("reading");
  silent = true;
  expect((await until("not-reading")).detail).toMatch(/did not answer in time/);
  silent = false;
  await until("reading");
  expect(await stream).toMatch(/did not answer in time/);
});

test("a server that answers everything late is behind", async () => {
  const { until } = await start((_url, response) => setTimeout(() => reply(response, "ok"), 8 * BEAT));
  expect((await until("behind")).detail).toMatch(/slow to answer/);
});

test("a server that answers no question is only behind while its streams flow", async () => {
  const { transport, until } = await start(({ pathname }, response) => {
    if (pathname === LIVENESS_PATH) return;
    const flowing = setInterval(() => response.write("."), BEAT / 2);
    response.on("close", () => clearInterval(flowing));
  });
  transport.stream(discoveryPath("api"), { data() {} }, {}).catch(() => {});
  expect((await until("behind")).state).toBe("streaming");
});

test.each([
  [403, "reading", undefined],
  [404, "reading", undefined],
  [500, "behind", expect.stringContaining("health check")],
  [503, "not-reading", expect.stringContaining("answered 503")],
  [401, "not-reading", expect.stringContaining("credentials")],
])("an answer of %i means %s", async (status, sight, detail) => {
  const { until } = await start((_url, response) => reply(response, {}, status));
  await vi.waitFor(async () => expect((await until(sight)).detail).toEqual(detail), 10_000);
});
