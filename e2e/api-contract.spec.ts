import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { checkedMetrics, openContract } from "./support/contract";
import { DENIED, failure } from "./support/operator-log";
import { findProgram } from "./support/programs";
import { type Retrace, ROOT, startRetrace, temporaryFolder } from "./support/retrace";

// Before any request: unpacking it blocks for longer than an idle connection may last.
const promtool = findProgram("promtool");
let retrace: Retrace;

test.beforeAll(async () => {
  retrace = await startRetrace();
});

test.afterAll(() => retrace.stop());

test("every route answers as the OpenAPI document says", async () => {
  const { call, uncalled, document } = await openContract(retrace.url);
  const operationIds = JSON.stringify(document).match(/"operationId":"\w+"/g) ?? [];
  expect(new Set(operationIds).size).toBe(uncalled.size);

  const { cluster } = await call("POST /demo");
  await call("POST /imports", { query: { name: "undated.txt" }, body: `Error: ${DENIED}\n` });
  const { incidents } = await call("GET /incidents", { query: { limit: "1000" } });
  expect(new Set(incidents.map(({ cause }: { cause: string }) => cause)).size).toBeGreaterThan(3);
  for (const { id } of incidents) {
    for (const part of ["", "/resources", "/timeline", "/failures", "/source"])
      await call(`GET /incidents/{id}${part}`, { id });
  }
  for (const path of ["/status", "/sources", "/causes", "/overview", "/stream", "/events", "/run"])
    await call(`GET ${path}`);
  for (const by of ["cause", "resource", "controller"]) await call("GET /groups", { query: { by, limit: "2" } });

  const { id, resources } = incidents.find((incident: { resourceCount: number }) => incident.resourceCount > 0);
  const resource = `${resources[0].kind ?? ""}/${resources[0].namespace ?? ""}/${resources[0].name}`;
  await call("GET /resource", { query: { cluster: cluster.key, resource } });
  expect((await call("GET /trace", { query: { resource: "Ingress/search/search" } })).trace.blocker).not.toBeNull();
  expect((await call("GET /trace", { query: { resource: "Unicorn/shop/web" } })).trace).toBeNull();
  expect((await call("GET /objects", { query: { name: "web" } })).objects).not.toEqual([]);
  const logged = incidents.find(({ cause }: { cause: string }) => cause === "bad-patch").resources[0];
  const reconciled = { cluster: cluster.key, resource: `${logged.kind}/${logged.namespace}/${logged.name}` };
  const { attempts } = await call("GET /attempts", { query: reconciled });
  await call("GET /attempt", { query: { ...reconciled, key: attempts[0].key } });
  await call("GET /attempt", { query: { ...reconciled, key: "none" }, status: 404 });
  const [{ namespace, name }] = (await call("GET /controllers")).controllers;
  for (const path of ["/controller", "/logs"])
    await call(`GET ${path}`, { query: { cluster: cluster.key, namespace, name } });

  await call("PUT /incidents/{id}/mute", { id, body: { for: "1h" } });
  const note = await call("POST /incidents/{id}/notes", { id, body: { text: "Looking." } });
  for (const format of ["html", "markdown", "json"])
    await call("GET /incidents/{id}/export", { id, query: { format, mask: "true" } });
  for (const format of ["html", "markdown", "json"]) await call("GET /report", { query: { format } });
  await call("DELETE /incidents/{id}/mute", { id });
  await call("PATCH /notes/{id}", { id: note.id, body: { text: "Found it." } });
  await call("DELETE /notes/{id}", { id: note.id });
  await call("DELETE /notes/{id}", { id: note.id, status: 404 });
  const snapshot = await call("POST /incidents/{id}/snapshots", { id, body: { mask: false } });
  await call("GET /incidents/{id}/snapshots", { id });
  await call("GET /snapshots");
  await call("GET /snapshots/{id}", { id: snapshot.id });
  await call("DELETE /snapshots/{id}", { id: snapshot.id });

  await call("GET /snapshots/{id}", { id: snapshot.id, status: 410 });
  await call("GET /incidents/{id}", { id: "unknown", status: 404 });
  await call("GET /incidents", { query: { limit: "0" }, status: 400 });
  await call("POST /incidents/{id}/notes", { id, body: {}, status: 400 });
  const other = await call("POST /imports", { query: { name: "other.txt" }, body: `Error: ${DENIED}\n`.repeat(2) });
  await call("GET /imports");
  await call("DELETE /imports/{id}", { id: other.id });
  await call("DELETE /clusters/{id}", { id: cluster.key });
  await call("DELETE /clusters/{id}", { id: "files" });
  expect([...uncalled]).toEqual([]);
});

test("promtool accepts the metrics and the manual's rules, and series do not grow with incidents", async () => {
  if (!promtool.path) return test.skip(true, promtool.skipReason);
  const afterImporting = async (accounts: number): Promise<string> => {
    const body = Array.from({ length: accounts }, (_, index) =>
      failure(DENIED.replace("basket-operator", `a${accounts}-${index}`)),
    ).join("");
    await fetch(`${retrace.url}/api/v1/imports?name=${accounts}.log`, { method: "POST", body });
    return checkedMetrics(retrace.url, promtool.path);
  };
  const few = await afterImporting(1);
  const many = await afterImporting(200);
  expect(many).toContain(
    'retrace_incidents{cluster="files",cause="forbidden",severity="warning",status="failing"} 201\n',
  );
  expect(many).toContain('retrace_failures{cluster="files",cause="forbidden"} 201\n');
  expect(many.split("\n")).toHaveLength(few.split("\n").length);

  const rules = join(temporaryFolder(), "rules.yaml");
  writeFileSync(rules, /# rules\.yaml\n[^`]+/.exec(readFileSync(join(ROOT, "docs/api.md"), "utf8"))?.[0] ?? "");
  expect(execFileSync(promtool.path, ["check", "rules", rules], { encoding: "utf8" })).toContain("2 rules found");
});
