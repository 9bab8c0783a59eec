import { get } from "node:http";
import { expect, test } from "@playwright/test";
import { CONFLICT, denial, reconcilerError, T0 } from "./support/log-lines";
import { type Retrace, startRetrace } from "./support/retrace";

const LOG = [
  ...["web", "api", "db"].map((name, at) => reconcilerError(denial("create", "pods"), { name, at })),
  reconcilerError('reading settings: ConfigMap "prices" not found', {
    namespace: "bank",
    controller: "ledger",
    at: 600,
  }),
  reconcilerError(CONFLICT, { at: 7200 }),
].join("\n");

let retrace: Retrace;
const causesFor = async (query: string) => (await retrace.incidents(query)).map(({ cause }) => cause);

test.beforeAll(async () => {
  retrace = await startRetrace(["open", "-"], { input: LOG });
});
test.afterAll(() => retrace.stop());

test("incidents come worst first, and each filter narrows them", async () => {
  const at = (seconds) => new Date(T0 + seconds * 1000).toISOString();
  const expected = {
    "": ["forbidden", "dependency-missing", "conflict"],
    "severity=critical&severity=noise": ["forbidden", "conflict"],
    "cause=conflict,forbidden&status=quiet": ["forbidden"],
    "namespace=bank": ["dependency-missing"],
    "controller=ledger": ["dependency-missing"],
    "cluster=elsewhere": [],
    "resource=Widget/shop/db": ["forbidden"],
    "q=why is shop/web failing?": ["forbidden"],
    "q=PRICES": ["dependency-missing"],
    "q=%25": [],
    [`from=${at(300)}&to=${at(900)}`]: ["dependency-missing"],
  };
  for (const [query, causes] of Object.entries(expected)) expect(await causesFor(query), query).toEqual(causes);
});

test("a cursor of another list is a bad request", async () => {
  const [{ id }] = await retrace.incidents();
  const cursor = Buffer.from('[0,0,""]').toString("base64url");
  expect((await fetch(`${retrace.url}/api/v1/incidents/${id}/failures?cursor=${cursor}`)).status).toBe(400);
});

test("cursors walk incidents and resources to the end", async () => {
  const walk = async (path, key) => {
    const items = [];
    for (let cursor = ""; cursor !== null; ) {
      const page = await retrace.get(`${path}?limit=2&cursor=${cursor}`);
      items.push(...page[key]);
      cursor = page.nextCursor;
    }
    return items;
  };
  const incidents = await walk("/api/v1/incidents", "incidents");
  expect(incidents).toEqual(await retrace.incidents());
  expect((await walk(`/api/v1/incidents/${incidents[0].id}/resources`, "resources")).map(({ name }) => name)).toEqual([
    "web",
    "api",
    "db",
  ]);
});

test("a facet is counted without its own filter, and the chart adds up", async () => {
  const { total, hidden, facets, histogram } = await retrace.get("/api/v1/overview?severity=critical,warning");
  expect({ total, hidden }).toEqual({ total: 2, hidden: { noise: 1, muted: 0 } });
  expect(facets.severity).toHaveLength(3);
  expect(facets.cause).toHaveLength(2);
  expect(histogram.series.map(({ cause, counts }) => [cause, counts.reduce((a, b) => a + b)])).toEqual([
    ["forbidden", 3],
    ["dependency-missing", 1],
  ]);
});

test("a bad request names its fault", async () => {
  const cases: [string, number, RegExp][] = [
    ["/incidents?severity=dire", 400, /severity: must be among/],
    ["/incidents?limit=0", 400, /limit/],
    ["/incidents?from=yesterday", 400, /from: must be an RFC 3339/],
    ["/incidents?cursor=abc", 400, /cursor/],
    ["/incidents/a%00b", 400, /NUL/],
    ["/incidents/%ff", 400, /malformed/],
    ["/incidents/unknown", 404, /may have expired/],
    ["/nothing", 404, /no such GET route/],
  ];
  for (const [path, status, message] of cases) {
    const response = await fetch(`${retrace.url}/api/v1${path}`);
    expect([response.status, (await response.json()).error.message], path).toEqual([
      status,
      expect.stringMatching(message),
    ]);
  }
});

test("a foreign Host or Origin is refused, on pages and routes alike", async () => {
  const statusOf = (path, headers) =>
    new Promise((resolve) => get(retrace.url + path, { headers }, (response) => resolve(response.resume().statusCode)));
  for (const path of ["/", "/api/health", "/api/v1/incidents"]) {
    expect(await statusOf(path, { host: `localhost:${retrace.port}` })).toBe(200);
    expect(await statusOf(path, { origin: retrace.url })).toBe(200);
    expect(await statusOf(path, { host: `127.0.0.1.example.com:${retrace.port}` })).toBe(403);
    for (const origin of ["https://example.com", "http://127.0.0.1:1", "null"])
      expect(await statusOf(path, { origin })).toBe(403);
  }
});

test("the stream announces a change, and an open one does not hold up a shutdown", async () => {
  const own = await startRetrace();
  const stream = (await fetch(`${own.url}/api/v1/stream`)).body.pipeThrough(new TextDecoderStream()).getReader();
  const upload = await fetch(`${own.url}/api/v1/imports?name=a.log`, { method: "POST", body: LOG });
  const { incidentIds } = await upload.json();
  let received = "";
  while (!received.includes(incidentIds[0])) {
    const { value, done } = await stream.read();
    expect(done).toBe(false);
    received += value;
  }
  expect(received).toContain("event: change");
  expect(await own.stop()).toBe(0);
});
