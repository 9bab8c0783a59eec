import { randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { lab, labSkipReason } from "@/e2e/support/lab";
import { connect } from "@/lib/cluster/connection";
import { loadTargets } from "@/lib/cluster/kubeconfig";
import { HOUR } from "@/lib/model/time";
import { checked, failure, fixesOf, incidentOf, incidentsIn } from "../fixtures/incidents";

const skipReason = labSkipReason();
const RUN = `deletes-${randomBytes(3).toString("hex")}`;
const ANYTHING = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
const labels = { "test-run": RUN };
const types = ["persistentvolumeclaims"];
let connection: ReturnType<typeof connect>;
let workDir: string;

const list = async (of) => (await connection.reader.list(of, { labelSelector: `test-run=${RUN}` })).value;

/** Defines a kind, and leaves these objects of it waiting for a finalizer that nothing removes. */
async function stuck({ domain, kind, finalizer, schema = ANYTHING }, names, rest = {}) {
  const [group, plural] = [`${RUN}.${domain}`, `${kind.toLowerCase()}s`];
  const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: schema } }];
  await lab.apply({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}`, labels },
    spec: { group, scope: "Namespaced", names: { kind, plural }, versions },
  });
  types.push(`${plural}.${group}`);
  const metadata = { namespace: RUN, labels, finalizers: [finalizer] };
  const objects = names.map((name) => ({ apiVersion: `${group}/v1`, kind, metadata: { ...metadata, name }, ...rest }));
  await vi.waitFor(() => lab.apply(objects), { timeout: 60_000, interval: 500 });
  const doomed = names.filter((name) => name !== "bystander");
  await lab.kubectl(["-n", RUN, "delete", `${plural}.${group}`, ...doomed, "--wait=false"]);
  return vi.waitFor(async () => (await list({ group, kind })) ?? Promise.reject(new Error("not served")), {
    timeout: 60_000,
  });
}

async function incidentOn(objects) {
  return checked(incidentsIn(objects, Date.now() + HOUR)[0], connection.reader, Date.now() + HOUR);
}

/** In a plain POSIX shell, ending at the first command that fails. */
async function runFirstFix(record) {
  for (const command of fixesOf(record, "lab")[0].commands)
    await lab.shell(`cd ${workDir} && sh -c '${command.replaceAll("'", `'"'"'`)}'`);
}

describe.skipIf(skipReason).concurrent(`the first fix for a pending delete ${skipReason ?? "on the lab"}`, () => {
  beforeAll(async () => {
    connection = connect(loadTargets({ kubeconfig: lab.kubeconfig }).targets[0]);
    workDir = mkdtempSync(join(tmpdir(), "retrace-deletes-"));
    await lab.apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: RUN, labels } });
  });

  afterAll(async () => {
    connection.close();
    rmSync(workDir, { recursive: true });
    await lab.shell(`kubectl -n ${RUN} get ${types} -o name |
      xargs -r kubectl -n ${RUN} patch --type=merge -p '{"metadata":{"finalizers":null}}'`);
    await lab.kubectl([
      "delete",
      "customresourcedefinitions,namespaces,persistentvolumes",
      "-l",
      `test-run=${RUN}`,
      "--wait=false",
    ]);
  });

  it("abandons each database that is being deleted, also those that the incident does not list", async () => {
    const type = { domain: "cnrm.cloud.google.com", kind: "Database", finalizer: "cnrm.cloud.google.com/finalizer" };
    const objects = await stuck(type, ["bystander", ...Array.from({ length: 14 }, (_, index) => `db-${index}`)]);
    const unprotected = async () =>
      (await list({ group: `${RUN}.${type.domain}`, kind: type.kind }))
        .filter(({ metadata }) => metadata.annotations["cnrm.cloud.google.com/deletion-policy"] !== "abandon")
        .map(({ metadata }) => metadata.name);
    const record = await incidentOn(objects.slice(0, -2));
    await runFirstFix(record);
    expect(await unprotected()).toEqual(["bystander"]);

    // With no checks to find the unlisted ones, the command itself has to.
    const databases = `databases.${RUN}.${type.domain}`;
    await lab.kubectl([
      "-n",
      RUN,
      "annotate",
      databases,
      "db-9",
      "cnrm.cloud.google.com/deletion-policy=delete",
      "--overwrite",
    ]);
    await runFirstFix({ ...record, diagnosis: undefined, resourcesCapped: true });
    expect(await unprotected()).toEqual(["bystander"]);
  });

  const managed = { domain: "m.upbound.io", finalizer: "finalizer.managedresource.crossplane.io" };

  it("reads a list back, live and from a dump", async () => {
    const spec = { forProvider: {}, managementPolicies: ["Observe", "Create", "Update", "Delete"] };
    const objects = await stuck({ ...managed, kind: "Bucket" }, ["a", "b"], { spec });
    for (const record of [await incidentOn(objects), incidentsIn(objects, Date.now() + HOUR)[0]])
      await runFirstFix(record);
    const policies = (await list({ group: `${RUN}.${managed.domain}`, kind: "Bucket" })).map(
      (one) => one.spec.managementPolicies,
    );
    expect(policies).toEqual([expect.not.arrayContaining(["Delete"]), expect.not.arrayContaining(["Delete"])]);
  });

  // The fix of the test above covers every object of its provider, and would fail on this one.
  it.sequential("fails where the API server drops the protection without an error", async () => {
    const schema = { type: "object", properties: { spec: { type: "object", properties: { forProvider: ANYTHING } } } };
    const objects = await stuck({ ...managed, kind: "Queue", schema }, ["a"], { spec: { forProvider: {} } });
    await expect(runFirstFix(await incidentOn(objects))).rejects.toThrow(/grep -v.* exited with 1/);
    const [{ ref }] = (await incidentOn(objects)).resources;
    const unplaced = incidentOf(
      failure("delete failed: AccessDenied: not authorized", { ...ref, namespace: undefined }),
    );
    await expect(runFirstFix(unplaced)).rejects.toThrow(/selected=.* exited with 1/);
  });

  it("succeeds when the object goes as soon as it is protected, and keeps a copy", async () => {
    const type = { domain: "example.com", kind: "Application", finalizer: "resources-finalizer.argocd.argoproj.io" };
    const objects = await stuck(type, ["shop"]);
    await runFirstFix({ ...(await incidentOn(objects)), resourcesCapped: true });
    expect(await list({ group: `${RUN}.${type.domain}`, kind: type.kind })).toEqual([]);
    expect(readdirSync(workDir)).toContain(`backup-application-${RUN}-shop.json`);
  });

  it("retains the volume of a claim", async () => {
    const size = { accessModes: ["ReadWriteOnce"], storageClassName: RUN };
    const metadata = { name: RUN, labels };
    await lab.apply([
      {
        ...{ apiVersion: "v1", kind: "PersistentVolume", metadata },
        spec: {
          ...size,
          capacity: { storage: "1Mi" },
          persistentVolumeReclaimPolicy: "Delete",
          csi: { driver: "disk.example.com", volumeHandle: "a" },
        },
      },
      {
        ...{ apiVersion: "v1", kind: "PersistentVolumeClaim" },
        metadata: { ...metadata, namespace: RUN, finalizers: ["example.com/backup"] },
        spec: { ...size, volumeName: RUN, resources: { requests: { storage: "1Mi" } } },
      },
    ]);
    await lab.kubectl(["-n", RUN, "delete", "persistentvolumeclaim", RUN, "--wait=false"]);
    await runFirstFix(await incidentOn(await list({ kind: "PersistentVolumeClaim" })));
    expect(await list({ kind: "PersistentVolume" })).toMatchObject([
      { spec: { persistentVolumeReclaimPolicy: "Retain" } },
    ]);
  });
});
