/** The lab's operators run on this machine under `retrace run`, each with its own account, as their author would run them. */
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { incidentLinks, test, visit } from "../support/dashboard";
import { freePort } from "../support/free-port";
import { lab, labSkipReason, toStream } from "../support/lab";
import { binding, clusterRole, definition, namespace, object, rule } from "../support/manifests";
import { built, install, READ, SOURCES, uninstallOperators } from "../support/operators/install";
import { backup } from "../support/operators/kopf";
import { webApp } from "../support/operators/platform";
import { temporaryFolder } from "../support/retrace";
import { launchRun } from "../support/run";

const skipReason = labSkipReason();
test.skip(skipReason !== undefined, skipReason);

interface Fault {
  cause: string;
  object: object;
  /** The line of source that its page must mark. */
  source?: string;
  says?: RegExp;
}

interface Operator {
  /** Its account's namespace, where it may do all that it needs. In NAME-denied it may not write. */
  name: string;
  folder: string;
  command(fixed: boolean): Promise<{ words: string[]; env?: Record<string, string> }>;
  ready: string;
  faults: Fault[];
}

/** Only a check in the cluster can tell that the account is still denied. */
const GRANT = /is denied.*kind: RoleBinding/s;

const OPERATORS: Operator[] = [
  {
    name: "run-go",
    folder: "go",
    command: async (fixed) => ({ words: [join(await built("go"), "platform"), `--fixed=${fixed}`] }),
    ready: "Starting workers",
    faults: [
      { cause: "not-found-on-update", object: webApp("run-go/early", { bug: "update-before-create" }) },
      { cause: "forbidden", object: webApp("run-go-denied/denied"), says: GRANT },
      {
        cause: "panic",
        object: webApp("run-go/crash", { bug: "nil-map" }),
        source: 'settings.Data["owner"] = app.Name',
      },
      {
        cause: "hot-loop",
        object: webApp("run-go/busy", { bug: "timestamp-in-status" }),
        says: /status\.lastReconciled/,
      },
    ],
  },
  {
    name: "run-kopf",
    folder: "kopf",
    command: async (fixed) => ({
      words: [
        join(await built("python"), "bin/python"),
        "-B",
        "-m",
        "kopf",
        "run",
        "--standalone",
        "-A",
        "handlers.py",
      ],
      env: fixed ? { FIXED: "1" } : {},
    }),
    ready: "Initial authentication has finished",
    faults: [
      {
        cause: "not-found-on-update",
        object: backup("run-kopf/early", { source: "settings", bug: "update-before-create" }),
      },
      { cause: "forbidden", object: backup("run-kopf-denied/denied", { source: "settings" }), says: GRANT },
      { cause: "panic", object: backup("run-kopf/crash", {}), source: 'spec["source"]' },
      {
        cause: "hot-loop",
        object: backup("run-kopf/busy", { source: "settings", bug: "timestamp-in-status" }),
        says: /status\.lastChecked/,
      },
    ],
  },
];

const NAMESPACES = OPERATORS.flatMap(({ name }) => [name, `${name}-denied`]);
const grant = (name: string, where: string) => binding(`${where}/writer`, "run-writer", `${name}/operator`);

test.beforeAll(async () => {
  await install([
    definition("platform.example.com/v1", "WebApp", "webapps"),
    definition("platform.example.com/v1", "Certificate", "certificates"),
    definition("example.com/v1", "Backup", "backups"),
    ...NAMESPACES.flatMap((name) => [namespace(name), object("v1", "ConfigMap", `${name}/settings`)]),
    clusterRole("run-writer", [rule("", ["configmaps"], ["create", "update", "patch"])]),
    clusterRole("run-operator", [
      ...["platform.example.com", "example.com"].map((group) => rule(group, ["*"], [...READ, "update", "patch"])),
      ...["", "events.k8s.io"].map((group) => rule(group, ["events"], ["create", "patch"])),
      rule("apiextensions.k8s.io", ["customresourcedefinitions"], READ),
      rule("", ["namespaces", "configmaps"], READ),
    ]),
    ...OPERATORS.flatMap(({ name }) => [
      object("v1", "ServiceAccount", `${name}/operator`),
      binding(name, "run-operator", `${name}/operator`),
      grant(name, name),
    ]),
  ]);
});

test.afterAll(() => uninstallOperators());

async function follow({ name, folder, command, ready, faults }: Operator, page: Page): Promise<void> {
  const [dataDir, port, KUBECONFIG] = [
    temporaryFolder(),
    await freePort(),
    await lab.kubeconfigFor(`${name}/operator`),
  ];
  const start = async (fixed: boolean) => {
    const { words, env } = await command(fixed);
    const flags = [
      "--kubeconfig",
      lab.kubeconfig,
      "--since=0",
      "-n",
      name,
      "-n",
      `${name}-denied`,
      "--fail-on=warning",
    ];
    const run = launchRun(words, { flags, dataDir, port, cwd: join(SOURCES, folder), env: { ...env, KUBECONFIG } });
    await visit(page, await run.url());
    await expect.poll(() => run.output.stderr, { timeout: 60_000 }).toContain(ready);
    return run;
  };
  const get = async (path: string) => (await fetch(`http://127.0.0.1:${port}/api/v1${path}`)).json();

  const broken = await start(false);
  const found = [];
  try {
    for (const { cause, object, ...shown } of faults) {
      await lab.kubectl(["create", "--validate=false", "-f", "-"], toStream([object]));
      await incidentLinks(page).nth(found.length).waitFor();
      const shownAt = Date.now();
      const { incidents } = await get("/incidents?severity=critical,warning");
      const incident = incidents.find((one) => one.cause === cause);
      expect(incidents.map((one) => one.cause).sort(), name).toEqual([...found.map((one) => one.cause), cause].sort());
      console.log(`${name}: ${cause} was on the page ${shownAt - Date.parse(incident.firstSeen)} ms after it began`);
      found.push({ ...incident, ...shown });
    }
    for (const { id, source, says } of found) {
      expect(broken.said().filter((line) => line.includes(id))).toHaveLength(1);
      await visit(page, `http://127.0.0.1:${port}/incidents/${id}`);
      if (source)
        await expect(page.getByRole("region", { name: "Source", exact: true }).locator("mark").first()).toContainText(
          source,
        );
      const { resources, cause } = await get(`/incidents/${id}`);
      const [{ kind = "Backup", namespace, name: named }] = resources;
      if (cause === "panic") {
        await expect
          .poll(async () => (await get(`/trace?resource=${kind}/${namespace}/${named}`)).trace.blocker)
          .toMatchObject({ cause, fixes: [{ title: expect.stringContaining("Fix the crash at") }] });
      }
      if (says) await expect(page.getByRole("main")).toContainText(says);
    }
  } finally {
    await page.goto("about:blank");
    await broken.stop();
  }
  expect(await broken.closed, "it shuts down well, and the gate fails").toBe(1);

  await lab.apply(grant(name, `${name}-denied`));
  const mended = await start(true);
  try {
    const fixed = page.getByRole("list", { name: "Fixed" }).getByRole("link");
    await expect
      .poll(() => fixed.evaluateAll((links) => links.map((link) => link.getAttribute("href")).sort()), {
        timeout: 90_000,
      })
      .toEqual(found.map(({ id }) => `/incidents/${id}`).sort());
  } finally {
    await page.goto("about:blank");
    await mended.stop();
  }
  expect(mended.said()).toContain(`Incidents since the last run: ${faults.length} fixed.`);
  expect(await mended.closed).toBe(0);
}

test("under retrace run, each operator's faults are seen, and seen fixed after a restart", async ({
  page,
  colleague,
}) => {
  test.setTimeout(480_000);
  await Promise.all(OPERATORS.map((operator, index) => follow(operator, index === 0 ? page : colleague)));
});
