/** What only a cluster can show: proofs, recovery, changes and controllers. The demo is a recording of one. */
import { expect } from "@playwright/test";
import { incidentLinks, incidentPage, test, visit } from "./support/dashboard";
import { launchRun } from "./support/run";

test("an incident shows its proof, and the change that came just before", async ({ page, demo }) => {
  await visit(page, await incidentPage(demo, ({ culprit }) => culprit?.name === "statefulset-controller"));
  const proof = page.getByRole("region", { name: "Proof" });
  await expect(proof.getByRole("listitem").filter({ hasText: "SubjectAccessReview" })).toContainText("Confirmed");
  await expect(proof).toContainText("Ruled out");
  await expect(page.getByRole("region", { name: "What changed before" })).toContainText("no longer allows create pods");

  await page.getByTestId("tracks").getByRole("button", { name: "The spec of" }).click();
  await expect(page.getByRole("region", { name: "Selected on the timeline" })).toContainText("spec.replicas");
  await expect(page).toHaveURL(/mark=/);
});

test("a destructive fix shows what it would lose before it shows a command", async ({ page, demo }) => {
  await visit(page, await incidentPage(demo, ({ fixes }) => fixes.some(({ risk }) => risk === "destructive")));
  const fix = page.getByRole("group").filter({ has: page.getByText("Destructive", { exact: true }) });
  await fix.getByText("Destructive", { exact: true }).click();
  await expect(fix.getByText("What you could lose:")).toBeVisible();
  await expect(fix).not.toContainText("kubectl");
  await fix.getByRole("button", { name: "I understand" }).click();
  await expect(fix).toContainText("kubectl");
});

test("waiting, regression and a root cause are each spelled out", async ({ page, demo }) => {
  await visit(page, await incidentPage(demo, ({ status }) => status === "waiting"));
  await expect(page.getByText("The controller is backing off")).toContainText(/next retry is expected at about \d\d:/);

  await visit(page, await incidentPage(demo, ({ regressed, status }) => regressed && status === "failing"));
  await expect(page.getByText("This is a regression.")).toBeVisible();

  await visit(page, await incidentPage(demo, ({ culprit }) => culprit?.name === "checkout-tls"));
  await page.getByText("Fix this first:").locator("..").getByRole("link").click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("internal-ca");
  await expect(page.getByRole("region", { name: /^1 symptom/ })).toContainText("checkout-tls");
});

test("a root has its symptoms folded under it, and the trace of an Ingress leads down to it", async ({
  page,
  demo,
}) => {
  const [root] = await demo.incidents("q=fast-ssd&severity=critical,warning");
  const symptoms = root.symptoms.map(({ title }) => title);
  expect(symptoms.length).toBeGreaterThan(1);
  await visit(page, `${demo.url}/?namespace=search`);
  await expect(incidentLinks(page)).toHaveText([/StorageClass fast-ssd/]);

  await visit(page, `${demo.url}/resource?resource=Ingress/search/search`);
  const trace = page.getByRole("region", { name: "Trace" });
  await expect(trace.getByRole("status")).toContainText("Ingress search/search is held up by StorageClass fast-ssd");
  await expect(trace.locator("[data-state]")).toHaveText(
    ["Ingress", "Service", "Pod", "PersistentVolumeClaim", "StorageClass.*Blocker"].map((kind) => new RegExp(kind)),
  );
  await expect(page.getByRole("region", { name: "Fix of the blocker" })).toContainText("--context lab");

  await trace.getByRole("link", { name: root.title }).first().click();
  await expect(page.getByRole("region", { name: /^\d symptoms/ }).getByRole("link")).toHaveText(symptoms);
  await expect(trace).toContainText("at the end of the recording");
});

test("beside a cluster, the demo's objects are traced only when the demo is named", async () => {
  const run = launchRun(["cat"], { flags: ["--no-cluster"], input: null });
  const api = `${await run.url()}/api/v1`;
  const get = async (path: string) => (await fetch(api + path)).json();
  await fetch(`${api}/demo`, { method: "POST" });
  await expect.poll(async () => (await get("/status")).clusters).toHaveLength(2);
  expect((await get("/trace?resource=Deployment/shop/web&cluster=demo")).trace.ready).toBe(true);
  expect((await get("/trace?resource=Deployment/shop/web")).trace).toBeNull();
  expect((await get("/objects?name=web")).objects).toEqual([]);
  await run.stop();
});

test("a resource shows its conditions, its children, and who changed its spec", async ({ page, demo }) => {
  await visit(page, await incidentPage(demo, ({ cause }) => cause === "quota-exceeded"));
  await page.getByRole("region", { name: "Affected resources" }).getByRole("link", { name: "Deployment" }).click();
  await expect(page.getByRole("region", { name: "Conditions" })).toContainText("ReplicaFailure=True");
  await expect(page.getByRole("region", { name: "Changes" })).toContainText(/by release-pipeline\s*spec\.replicas/);
  await page.getByRole("region", { name: "Owns" }).getByRole("link", { name: "ReplicaSet" }).click();
  await expect(page.getByRole("region", { name: "Owned by" })).toContainText("Deployment");
});

test("a controller leads to its log, which can be searched and leads back to an incident", async ({ page, demo }) => {
  await visit(page, `${demo.url}/controllers`);
  await page.getByRole("link", { name: "platform-operator", exact: true }).click();
  await expect(page.getByRole("region", { name: "Replicas" }).getByText("Leader")).toHaveCount(1);
  await expect(incidentLinks(page).first()).toBeVisible();
  await expect(page.getByRole("table").getByText("Recorded")).toHaveCount(2);

  await page.getByRole("link", { name: "Live logs" }).click();
  const lines = page.getByRole("log");
  await expect(page.getByRole("status", { name: "Stream" })).toHaveText("Recording");
  await page.getByRole("searchbox").fill("Is Forbidden");
  await page.getByRole("button", { name: "Previous match" }).click();
  await expect(page.getByText(/^(\d+) of \1 matching$/)).toBeVisible();
  await expect(lines.locator("mark").last()).toBeVisible();

  await page.getByRole("button", { name: "Only matches" }).click();
  await page.getByRole("button", { name: "Raw" }).click();
  await visit(page, page.url());
  await expect(lines).toContainText("reconcileID");
  await lines.getByRole("link", { name: "Incident" }).last().click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("may not");
});

test("the proof of an incident that has recovered is dated, and confirms nothing of the present", async ({
  page,
  demo,
}) => {
  const hasOldProof = ({ status, checks }) => status === "recovered" && checks.length > 0;
  await visit(page, await incidentPage(demo, hasOldProof));
  const proof = page.getByRole("region", { name: "Proof" });
  await expect(proof).toContainText(/as of \w{3} \d+, \d\d:\d\d:\d\d/);
  await expect(proof.getByText("Confirmed", { exact: true })).toHaveCount(0);
});

test("annotations for the user's own object are not said to be in the controller's source", async ({ page, demo }) => {
  const isUsers = ({ audience, snippet }) => audience === "operator" && snippet;
  const incident = (await demo.incidents()).find(({ fixes }) => fixes.some(isUsers));
  await visit(page, `${demo.url}/incidents/${incident.id}`);
  const { title, risk } = incident.fixes.find(isUsers);
  const fix = page.getByRole("group").filter({ hasText: title });
  await fix.getByText(title).click();
  if (risk === "destructive") await fix.getByRole("button", { name: "I understand" }).click();
  await expect(fix).toContainText("In your own manifests or settings");
});
