/** The operator on kopf, from e2e/lab/controllers/kopf. */
import { binding, clusterRole, definition, namespace, object, rule, workload } from "../manifests";
import { built, controllerPod, install, READ, SOURCES, SYSTEM_LIBRARIES } from "./install";

const ACCOUNT = "backup-system/backup-operator";

/** It may write only in namespaces that have `backupTenant`. */
export async function installBackupOperator(): Promise<void> {
  await install([
    definition("example.com/v1", "Backup", "backups"),
    namespace("backup-system"),
    object("v1", "ServiceAccount", ACCOUNT),
    clusterRole("backup-operator", [
      rule("example.com", ["backups", "backups/status"], [...READ, "patch"]),
      rule("apiextensions.k8s.io", ["customresourcedefinitions"], READ),
      rule("", ["namespaces", "configmaps"], READ),
      rule("", ["events"], ["create"]),
    ]),
    clusterRole("backup-tenant", [rule("", ["configmaps"], ["create"])]),
    binding("backup-operator", "backup-operator", ACCOUNT),
    workload("Deployment", ACCOUNT, {
      // Without peering, two replicas would both handle each object.
      strategy: { type: "Recreate" },
      pod: controllerPod(ACCOUNT, {
        command: ["/python/bin/python", "-m", "kopf", "run", "--standalone", "--all-namespaces", "/app/handlers.py"],
        mounts: { "/python": await built("python"), "/app": `${SOURCES}/kopf`, ...SYSTEM_LIBRARIES },
        // The image has no /etc/passwd to look the user up in.
        env: { USER: "root" },
      }),
    }),
  ]);
}

export function backupTenant(name: string): object[] {
  return [namespace(name), binding(`${name}/backup-tenant`, "backup-tenant", ACCOUNT)];
}

export function backup(path: string, spec: { source?: string; bug?: string }): object {
  return object("example.com/v1", "Backup", path, { spec });
}
