/** Failures of a provider on crossplane-runtime. Without `--debug` it logs none: only events and conditions tell. */
import { expect } from "@playwright/test";
import { type Cloud, startCloud } from "../../support/cloud";
import { lab, toStream } from "../../support/lab";
import { namespace } from "../../support/manifests";
import { bucket, credentials, database, providerConfig } from "../../support/operators/provider";
import { printed, runFix, victimsOf } from "./dashboard";
import type { Scenarios, Stage } from "./stage";

/** A cloud of the scenario's own, reached through the ProviderConfig of this name. */
export async function connectCloud(stage: Stage, name: string): Promise<Cloud> {
  const cloud = await startCloud();
  stage.defer(cloud.close);
  await stage.create(credentials(name), providerConfig(name, cloud));
  return cloud;
}

/** Creates managed resources, and removes them when the test ends, whatever has become of their cloud. */
export async function manage(stage: Stage, ...objects: object[]): Promise<void> {
  const stream = toStream(objects);
  stage.defer(async () => {
    await lab.kubectl(["delete", "--wait=false", "--ignore-not-found", "-f", "-"], stream);
    const left = await lab.kubectl(["get", "--ignore-not-found", "-o=json", "-f", "-"], stream);
    // The provider may finish with one of them meanwhile.
    const strip = ["patch", "--type=merge", "-p", '{"metadata":{"finalizers":null}}', "-f", "-"];
    if (left) await lab.kubectl(strip, left).catch(() => {});
  });
  await lab.apply(objects);
}

const untilReady = (...objects: object[]): Promise<string> =>
  lab.kubectl(["wait", "--for=condition=Ready", "--timeout=90s", "-f", "-"], toStream(objects));

export const crossplane: Scenarios = {
  async "the cloud refuses a new database's connections, and is never fixed"(stage) {
    const cloud = await connectCloud(stage, "closed");
    cloud.close();
    await manage(stage, database("orders", "closed"));
    const incident = await stage.dashboard.find({ cause: "unreachable", on: "Database/orders" });
    await incident.until("it to count as lasting", ({ severity }) => severity !== "noise");
    await incident.expectToKeepFailing();
  },

  async "the cloud goes away under a database that stays Ready, and is never fixed"(stage) {
    const cloud = await connectCloud(stage, "lost");
    await manage(stage, database("stock", "lost"));
    await untilReady(database("stock", "lost"));
    cloud.close();
    const incident = await stage.dashboard.find({ cause: "unreachable", on: "Database/stock" });
    await incident.until("it to count as lasting", ({ severity }) => severity !== "noise");
    await incident.expectToKeepFailing();
  },

  async "a ProviderConfig is missing, then its Secret, and then the token is wrong"(stage) {
    const cloud = await startCloud();
    stage.defer(cloud.close);
    await manage(stage, database("users", "late"));
    const on = "Database/users";
    const config = await stage.dashboard.find({ cause: "dependency-missing", culprit: "late", on });
    await config.check("confirmed", /ProviderConfig late/);

    await stage.create(providerConfig("late", cloud));
    const secret = await stage.dashboard.find({ cause: "dependency-missing", culprit: "late-credentials", on });
    await secret.check("unknown", /kubectl.* get secret/);
    const { checks, fixes } = await secret.read();
    const advice = [...checks.map(({ detail }) => detail), ...fixes.map(printed)].join("\n");
    expect(advice, "The error names no namespace").not.toMatch(/(-n|--namespace)[ =]default\b/);

    await stage.create(credentials("late", "expired"));
    const token = await stage.dashboard.find({ cause: "unauthenticated", on });
    await token.expectToKeepFailing();

    await lab.apply(credentials("late"));
    await token.nudgeToRecovery();
    await untilReady(database("users", "late"));
    await secret.status("recovered");
    await config.status("recovered");
  },

  async "the cloud refuses to delete 14 databases, and the first fix protects them all"(stage) {
    const cloud = await connectCloud(stage, "guarded");
    const names = Array.from({ length: 14 }, (_, index) => `ledger-${index + 10}`);
    const paths = names.map((name) => `Database/${name}`);
    await protectRefusedDeletes(
      stage,
      cloud,
      paths,
      names.map((name) => database(name, "guarded")),
    );
    expect([...cloud.databases.keys()].sort()).toEqual(names);
  },

  async "so it does for buckets, which have no deletionPolicy"(stage) {
    const cloud = await connectCloud(stage, "archive");
    await stage.create(namespace("archive"));
    const paths = ["archive/invoices", "archive/photos"];
    const buckets = paths.map((path) => bucket(path, "archive"));
    await protectRefusedDeletes(
      stage,
      cloud,
      paths.map((path) => `Bucket/${path}`),
      buckets,
    );
    expect([...cloud.buckets.keys()].sort()).toEqual(["invoices", "photos"]);
  },
};

/** Deletes the objects, runs the first fix, and then does what would destroy whatever that fix has left out. */
async function protectRefusedDeletes(stage: Stage, cloud: Cloud, paths: string[], objects: object[]) {
  await manage(stage, ...objects);
  await untilReady(...objects);
  cloud.refusesDeletes = true;
  await lab.kubectl(["delete", "--wait=false", "-f", "-"], toStream(objects));

  const incident = await stage.dashboard.find({ cause: "external-denied", on: paths[0] });
  await incident.until("every object", (found) => victimsOf(found).join() === paths.join());
  await incident.expectToKeepFailing();
  const protect = await incident.until("the protection to come first", ({ fixes: [first] }) =>
    /Orphan|managementPolicies/.test(first ? printed(first) : "") ? first : undefined,
  );
  await runFix(protect);

  cloud.refusesDeletes = false;
  await lab.kubectl(["delete", "--ignore-not-found", "--timeout=90s", "-f", "-"], toStream(objects));
  await incident.status("recovered");
}
