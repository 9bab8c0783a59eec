import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { startHttpProxy } from "@/e2e/support/forward-proxy";
import { findPostgres, startPostgres } from "@/e2e/support/postgres";
import { findProgram } from "@/e2e/support/programs";
import { startAlertmanager, startReceiver } from "@/e2e/support/receivers";
import { IncidentIndex } from "@/lib/queries/incident-index";
import { nextChange } from "@/lib/storage/changes";
import { readCheckpoint, removeIncidents } from "@/lib/storage/incidents";
import { openAndMigrate } from "@/lib/storage/open";
import { readOutbox, registerReceiver } from "@/lib/storage/outbox";
import { parseNotifyConfig } from "./config";
import { collecting, denial } from "./fixtures/collecting";
import { startNotifier } from "./notifier";
import { receiverKey, Sender } from "./sender";
import { storedIncidents } from "./stored-incidents";

const BASE_URL = "https://retrace.example";
const CONFLICT = 'Operation cannot be fulfilled on widgets.example.com "web": the object has been modified';
const alertmanagerProgram = findProgram("prometheus-alertmanager");
const postgresProgram = findPostgres();
const postgres = postgresProgram.path && (await startPostgres(postgresProgram.path));
const folder = mkdtempSync(join(tmpdir(), "retrace-outbox-"));
let files = 0;

afterAll(async () => {
  if (postgres) await postgres.stop();
  rmSync(folder, { recursive: true });
});

async function open(location) {
  const database = await openAndMigrate(location);
  onTestFinished(database.close);
  return { database, incidents: storedIncidents(database.sql, new IncidentIndex(database.sql), BASE_URL) };
}

async function setUp({ skip }, engine, settings = {}) {
  skip(engine === "postgres" && !postgres, postgresProgram.skipReason);
  const location =
    engine === "sqlite" ? { file: join(folder, `${++files}.db`) } : { url: await postgres.createDatabase() };
  const { database, incidents } = await open(location);
  const hook = await startReceiver();
  onTestFinished(hook.stop);
  const receiver = { name: "hook", type: "webhook", url: hook.url, secret: "0123456789abcdef", match: {}, ...settings };
  const log = [];
  const options = {
    receiver,
    incidents,
    wait: 5000,
    digestAt: 5,
    signal: new AbortController().signal,
    log: (line) => log.push(line),
  };
  await registerReceiver(database.sql, receiverKey(receiver));
  let sender = await Sender.open(database.sql, options);
  let now = Date.now();
  return {
    ...{ location, database, hook, receiver, log },
    cluster: collecting(database.sql),
    /** Runs the sender through so many seconds of its own clock. */
    async pass(seconds = 12) {
      for (const end = now + seconds * 1000; now < end; now += 1000) await sender.step(now);
    },
    async restart() {
      await registerReceiver(database.sql, receiverKey(receiver));
      sender = await Sender.open(database.sql, options);
      now = Date.now();
    },
    /** For each accepted request, its changes. */
    received: () =>
      hook.requests
        .filter(({ status }) => status === 200)
        .map(({ body }) =>
          JSON.parse(body)
            .data.notifications.map(({ change, incident }) => `${change} ${incident.culprit.name}`)
            .join(", "),
        ),
  };
}

describe.each(["sqlite", "postgres"])("on %s", (engine) => {
  test("tells of an opening, a recovery and a regression, once each and in order", async (context) => {
    const { cluster, pass, received, hook, restart } = await setUp(context, engine);
    const record = await cluster.fail(denial("a"));
    await pass();
    await cluster.fail(denial("a"));
    await restart();
    await cluster.recover(record);
    await cluster.fail(denial("a"));
    await pass();
    expect(received()).toEqual(["opened a", "recovered a", "regressed a"]);
    expect(JSON.parse(hook.requests[0].body).data.notifications).toMatchObject([
      {
        url: `${BASE_URL}/incidents/${record.id}`,
        incident: { cause: "forbidden", fixes: [{ manifest: expect.stringContaining("configmaps") }] },
      },
    ]);
  });

  test("loses nothing to an outage and a restart, and retries under one id", async (context) => {
    const { cluster, pass, received, hook, restart, log } = await setUp(context, engine);
    hook.answer = { status: 503 };
    await cluster.fail(denial("a"));
    await pass(25);
    expect(hook.requests).toHaveLength(5);
    for (const account of "bcdef") await cluster.fail(denial(account));
    await restart();
    hook.answer = { status: 200 };
    await pass();
    expect(received()).toEqual(["opened a", "opened b, opened c, opened d, opened e, opened f"]);
    expect(new Set(hook.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(2);
    expect(log).toEqual([expect.stringContaining("hook are waiting, because it answered HTTP 503")]);
  });

  test("tells once of what began, or failed again, while Retrace was down", async (context) => {
    const { cluster, pass, received, restart, database } = await setUp(context, engine);
    const [told, relapsing] = [await cluster.fail(denial("told")), await cluster.fail(denial("relapsing"))];
    await cluster.recover(relapsing);
    await pass();

    await restart();
    const checkpoint = await readCheckpoint(database.sql, told.scope);
    const meanwhile = { time: Date.now() + 1000 };
    const restarted = collecting(database.sql, "cluster", { checkpoint, liveSince: Date.now() + 60_000 });
    for (const account of ["told", "new", "relapsing"]) await restarted.fail(denial(account), meanwhile);
    await pass();
    await restart();
    await pass();
    expect(received().slice(3).sort()).toEqual(["opened new", "regressed relapsing"]);
  });

  test("tells of a fault from before its first start once that fails again or is confirmed", async (context) => {
    const { cluster, pass, received } = await setUp(context, engine);
    const before = { time: Date.now() - 60_000 };
    const confirmed = await cluster.fail(denial("confirmed"), before);
    await cluster.fail(denial("failing"), before);
    await pass();
    expect(received()).toEqual([]);
    await cluster.fail(denial("failing"));
    await pass();
    await cluster.confirm(confirmed);
    await pass();
    await cluster.recover(confirmed);
    await pass();
    expect(received()).toEqual(["opened failing", "opened confirmed", "recovered confirmed"]);
  });

  test("tells of noise that is promoted and recovers, though no mark says so", async (context) => {
    const { cluster, pass, hook, database } = await setUp(context, engine);
    const passWithoutMarks = async () => {
      await database.sql.deleteFrom("marks").execute();
      await pass();
      return hook.requests.map(({ body }) => JSON.parse(body).type);
    };
    const start = Date.now() - 30 * 60_000;
    const record = await cluster.fail(CONFLICT, { time: start });
    expect(await passWithoutMarks()).toEqual([]);
    for (let minute = 1; minute < 30; minute++) await cluster.fail(CONFLICT, { time: start + minute * 60_000 });
    await cluster.fail(CONFLICT);
    expect(await passWithoutMarks()).toEqual(["incident.opened"]);
    await cluster.recover(record);
    expect(await passWithoutMarks()).toEqual(["incident.opened", "incident.recovered"]);
  });

  test("tells of a root, and not of its symptom", async (context) => {
    const { cluster, pass, received } = await setUp(context, engine);
    const root = await cluster.fail(denial("a"));
    const symptom = await cluster.fail('Widget "shop/web" is not ready', { name: "cart" });
    await cluster.confirm(symptom);
    await pass();
    await cluster.recover(root);
    await cluster.recover(symptom);
    await pass();
    expect(received()).toEqual(["opened a", "recovered a"]);
  });

  test("tells of an incident when its mute is lifted", async (context) => {
    const { cluster, pass, received } = await setUp(context, engine);
    const record = await cluster.fail(denial("a"));
    await cluster.setMuted(record, true);
    await pass();
    expect(received()).toEqual([]);
    await cluster.setMuted(record, false);
    await pass();
    expect(received()).toEqual(["opened a"]);
  });

  test("says nothing of noise, history, imports, the demo or a muted incident, nor of their recovery", async (context) => {
    const { cluster, pass, received, database } = await setUp(context, engine);
    const old = await cluster.fail(denial("old"), { time: Date.now() - 60_000 });
    const muted = await cluster.fail(denial("muted"));
    await cluster.setMuted(muted, true);
    await cluster.fail(CONFLICT);
    await collecting(database.sql, "files").fail(denial("file"));
    const demo = collecting(database.sql, "recording");
    await demo.recover(await demo.fail(denial("demo")));
    await demo.fail(denial("demo"));
    await pass();
    for (const record of [old, muted]) await cluster.recover(record);
    await cluster.fail(denial("real"));
    await pass();
    expect(received()).toEqual(["opened real"]);
  });
});

test("a storm that takes several waits becomes one digest", async (context) => {
  const { cluster, pass, hook } = await setUp(context, "sqlite");
  for (let index = 0; index < 80; index++) {
    await cluster.fail(denial(`account-${index}`));
    if (index % 4 === 0) await pass(1);
  }
  await pass();
  expect(hook.requests.map(({ body }) => JSON.parse(body))).toMatchObject([
    { type: "incident.digest", data: { notifications: { length: 80 } } },
  ]);
});

test("filters, and tells of an incident when it comes to match", async (context) => {
  const match = { severity: ["critical"], namespace: ["shop"], cause: ["forbidden"], cluster: ["staging"] };
  const { cluster, pass, received } = await setUp(context, "sqlite", { match });
  for (const name of ["x", "y", "z"]) {
    await cluster.fail(denial("elsewhere", "blog"), { name, namespace: "blog" });
    await cluster.fail('secrets "tls" not found', { name });
  }
  await cluster.fail(denial("growing"));
  await pass();
  expect(received()).toEqual([]);
  for (const name of ["x", "y"]) await cluster.fail(denial("growing"), { name });
  await pass();
  expect(received()).toEqual(["opened growing"]);
});

test("forgets an incident that retention has removed", async (context) => {
  const { cluster, pass, database, receiver } = await setUp(context, "sqlite");
  const expired = await cluster.fail(denial("a"));
  await pass();
  await database.sql
    .transaction()
    .execute(async (db) => removeIncidents(db, [expired.id], await nextChange(db), Date.now()));
  const { id } = await cluster.fail(denial("b"));
  await pass();
  expect([...(await readOutbox(database.sql, receiverKey(receiver))).followed.keys()]).toEqual([id]);
});

test("waits as Retry-After asks, and follows no redirect", async (context) => {
  const { cluster, pass, hook } = await setUp(context, "sqlite", { token: "t0ken" });
  hook.answer = { status: 307, headers: { "retry-after": "30", location: "/elsewhere" } };
  await cluster.fail(denial("a"));
  await pass(30);
  expect(hook.requests).toMatchObject([{ path: "/", headers: { authorization: "Bearer t0ken" } }]);
  await pass(10);
  expect(hook.requests).toHaveLength(2);
});

test("waits for the date that Retry-After gives, and sends a password with a % in it", async (context) => {
  const { cluster, pass, hook, receiver } = await setUp(context, "sqlite");
  receiver.url = hook.url.replace("//", "//ci:100%s%40fe@");
  hook.answer = { status: 429, headers: { "retry-after": new Date(Date.now() + 300_000).toUTCString() } };
  await cluster.fail(denial("a"));
  await pass(30);
  expect(hook.requests).toMatchObject([{ headers: { authorization: `Basic ${btoa("ci:100%s@fe")}` } }]);
});

test("a digest that is too large arrives in parts, in order", async (context) => {
  const { cluster, pass, received, hook } = await setUp(context, "sqlite");
  hook.answer = { status: 413 };
  for (const account of "abcdef") await cluster.fail(denial(account));
  while (hook.requests.length < 2) await pass(1);
  hook.answer = { status: 200 };
  await pass();
  expect(received()).toEqual(["opened a, opened b", "opened c", "opened d, opened e, opened f"]);
  expect(new Set(hook.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(5);
});

test("a message that is always refused does not hold up the next", async (context) => {
  const { cluster, pass, received, hook, log } = await setUp(context, "sqlite");
  hook.answer = { status: 400 };
  await cluster.fail(denial("a"));
  await pass(25);
  hook.answer = { status: 200 };
  await cluster.fail(denial("b"));
  await pass();
  expect(received()).toEqual(["opened b"]);
  expect(log.at(-1)).toContain("was given up");
});

test("Alertmanager holds one alert for an incident: kept alive, replaced when it worsens, resolved when it recovers", async (context) => {
  context.skip(!alertmanagerProgram.path, alertmanagerProgram.skipReason);
  const alertmanager = await startAlertmanager(alertmanagerProgram.path);
  onTestFinished(alertmanager.stop);
  const settings = { type: "alertmanager", url: alertmanager.url, labels: { team: "platform" } };
  const { cluster, database, receiver } = await setUp(context, "sqlite", settings);
  // Alertmanager goes by the real clock. A sender that has just opened repeats its alerts as soon as it is idle.
  const incidents = storedIncidents(database.sql, new IncidentIndex(database.sql), BASE_URL);
  const serve = async () => {
    const sender = await Sender.open(database.sql, {
      receiver,
      incidents,
      wait: 0,
      digestAt: 5,
      signal: new AbortController().signal,
      log: expect.fail,
    });
    for (let step = 0; step < 3; step++) await sender.step(Date.now());
    return alertmanager.firing();
  };

  const record = await cluster.fail(denial("a"));
  const [opened] = await serve();
  expect(opened).toMatchObject({
    labels: {
      alertname: "RetraceIncident",
      incident: record.id,
      cluster: "staging",
      cause: "forbidden",
      severity: "warning",
      namespace: "shop",
      team: "platform",
    },
    annotations: { summary: record.title, fix_steps: expect.stringContaining("kind: Role") },
    generatorURL: `${BASE_URL}/incidents/${record.id}`,
  });
  expect(Date.parse((await serve())[0].endsAt)).toBeGreaterThan(Date.parse(opened.endsAt));

  for (const name of ["x", "y"]) await cluster.fail(denial("a"), { name });
  expect(await serve()).toMatchObject([{ labels: { severity: "critical" } }]);
  await cluster.setMuted(record, true);
  await cluster.recover(record);
  expect(await serve()).toEqual([]);
  await cluster.setMuted(record, false);
  await cluster.fail(denial("a"));
  expect(await serve()).toHaveLength(1);
});

test("of two processes on one database, one sends, and the other takes over", async (context) => {
  const { cluster, location, receiver, received } = await setUp(context, "postgres");
  const start = async () => {
    const notifier = await startNotifier(
      { receivers: [receiver], wait: 0, digestAt: 5 },
      { ...(await open(location)), log: expect.fail },
    );
    onTestFinished(notifier.stop);
    return notifier;
  };
  const first = await start();
  await cluster.fail(denial("a"));
  await expect.poll(received, { timeout: 20_000 }).toEqual(["opened a"]);
  await start();
  await cluster.fail(denial("b"));
  await expect.poll(received, { timeout: 20_000 }).toEqual(["opened a", "opened b"]);
  await first.stop();
  await cluster.fail(denial("c"));
  await expect.poll(received, { timeout: 20_000 }).toEqual(["opened a", "opened b", "opened c"]);
});

test.for([
  [410, "channel_is_archived", /HTTP 410 \(channel_is_archived\); unarchive the channel/],
  [404, "no_service", /HTTP 404 \(no_service\); make a new webhook/],
  [403, "action_prohibited", /HTTP 403 \(action_prohibited\); ask the workspace's administrator/],
  [410, "<html>/services/T0/B0/hunter2 is gone</html>", /HTTP 410; give the receiver a new address/],
])("Slack's %i %s is explained, seldom tried again, and loses nothing", async ([status, body, message], context) => {
  const { cluster, pass, hook, log } = await setUp(context, "sqlite", { type: "slack" });
  hook.answer = { status, body };
  await cluster.fail(denial("a"));
  await pass(300);
  expect(hook.requests).toHaveLength(1);
  expect(log).toEqual([expect.stringMatching(message)]);
  hook.answer = { status: 200 };
  await pass(320);
  expect(hook.requests.map((request) => request.status)).toEqual([status, 200]);
});

test("each of two Alertmanagers gets an alert, and one that is down delays neither", async (context) => {
  context.skip(!alertmanagerProgram.path, alertmanagerProgram.skipReason);
  const replicas = await Promise.all([1, 2].map(() => startAlertmanager(alertmanagerProgram.path)));
  for (const replica of replicas) onTestFinished(replica.stop);
  const { cluster, location, hook } = await setUp(context, "sqlite");
  hook.answer = { status: 503 };
  const receiver = { name: "on-call", type: "alertmanager", url: hook.url, replicas: replicas.map(({ url }) => url) };
  const config = parseNotifyConfig(JSON.stringify({ receivers: [receiver], wait: "0s" }), "notify.yaml", {});
  const notifier = await startNotifier(config, { ...(await open(location)), log() {} });
  onTestFinished(notifier.stop);
  const labels = () => Promise.all(replicas.map(async (one) => (await one.firing()).map((alert) => alert.labels)));

  const record = await cluster.fail(denial("a"));
  await expect.poll(labels, { timeout: 20_000 }).toMatchObject(Array(2).fill([{ incident: record.id }]));
  const [first, second] = await labels();
  expect(second).toEqual(first);
  await expect.poll(notifier.problems).toEqual([expect.stringMatching(/^Notifications to on-call are waiting/)]);
  await cluster.recover(record);
  await expect.poll(labels, { timeout: 20_000 }).toEqual([[], []]);
});

test("a sender goes through the environment's proxy", async (context) => {
  const [proxy, target] = await Promise.all([startHttpProxy(), startReceiver()]);
  onTestFinished(proxy.close);
  onTestFinished(target.stop);
  onTestFinished(() => vi.unstubAllEnvs());
  for (const [name, value] of Object.entries({ HTTP_PROXY: proxy.url, NO_PROXY: "other.test" }))
    vi.stubEnv(name, value);
  const url = target.url.replace("127.0.0.1", "hooks.corp.test");
  const { cluster, pass } = await setUp(context, "sqlite", { url });
  await cluster.fail(denial("a"));
  await pass();
  expect(proxy.asked).toEqual([new URL(url).host]);
  expect(target.requests).toMatchObject([{ body: expect.stringContaining("incident.opened") }]);
});
