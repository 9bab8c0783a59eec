import { type Edge, installedEdges } from "@/lib/kube/edges/edge";
import type { KubeObject } from "@/lib/model/cluster";
import { qualifiedName } from "@/lib/model/ref";
import { type Ecosystem, type Query, sample } from "./ecosystem";

const RELEASE_NAME = "meta.helm.sh/release-name";
const RELEASE_NAMESPACE = "meta.helm.sh/release-namespace";

const run = (...args: string[]): Query => ({ program: "helm", contextFlag: "--kube-context", args });

/** Helm keeps a release in Secrets, so all that can be read of it is the marks that it puts on what it installs. */
function membersOf({ metadata: { namespace, name } }: KubeObject): Edge[] {
  const where = ({ metadata: { annotations = {} } }: KubeObject): boolean =>
    annotations[RELEASE_NAME] === name && annotations[RELEASE_NAMESPACE] === namespace;
  return installedEdges({ namespace, labels: { "app.kubernetes.io/managed-by": "Helm" }, where });
}

/** Charts set these by convention, and older ones `chart`. Helm itself puts no revision on an object. */
const VERSION_LABELS = ["helm.sh/chart", "chart", "app.kubernetes.io/version", "helm.sh/revision"];

export const helm: Ecosystem = {
  id: "helm",
  groups: /^helm\.sh$/,
  standIn: { group: "helm.sh", kind: "Release", names: ["helm", "release", "releases", "release.helm.sh"] },
  edges: (release) => ({ members: membersOf(release) }),
  managerOf({ metadata: { annotations = {} } }) {
    const name = annotations[RELEASE_NAME];
    const namespace = annotations[RELEASE_NAMESPACE];
    return name ? { description: `the Helm release ${qualifiedName({ namespace, name })}` } : undefined;
  },
  releaseOf({ metadata: { labels = {}, annotations = {} } }) {
    // `helm template` leaves no annotation.
    const isHelms = labels["app.kubernetes.io/managed-by"] === "Helm" || labels.heritage === "Helm";
    const name =
      annotations["meta.helm.sh/release-name"] ?? (isHelms && (labels["app.kubernetes.io/instance"] ?? labels.release));
    if (!name) return undefined;
    const versions = Object.fromEntries(Object.entries(labels).filter(([key]) => VERSION_LABELS.includes(key)));
    return { description: `The Helm release ${name}`, versions };
  },
  advise({ lock }) {
    const { namespace, name = "" } = lock?.ref ?? {};
    return (
      lock && [
        {
          title: "See whether the Helm operation is still running",
          detail:
            "Helm refuses to start while the last revision is pending. The list shows the namespace that holds its history, which need not be the one that it deploys to. If nothing is working on it any more, go back to the last deployed revision with “helm rollback” in that namespace. A first install has none: only uninstalling frees it, and that deletes whatever it has created. Never uninstall a release that was once deployed, or delete its Secrets.",
          queries: [
            run("list", "--all-namespaces", "--pending"),
            ...(namespace ? [run("-n", namespace, "history", name)] : []),
          ],
        },
      ]
    );
  },
  hints: { largeObject: "A Helm release stores its whole chart, so keep stray files out with .helmignore." },
  samples: [
    {
      about: "a release",
      object: sample("helm.sh/v1", "Release"),
      edges: [
        "Deployment",
        "StatefulSet",
        "DaemonSet",
        "Job",
        "CronJob",
        "Service",
        "PersistentVolumeClaim",
        "Ingress",
      ].map((kind) => `installs ${kind}`),
    },
    {
      about: "a workload of a release",
      object: sample("apps/v1", "Deployment", {
        metadata: { annotations: { "meta.helm.sh/release-name": "web", "meta.helm.sh/release-namespace": "ops" } },
      }),
      manager: "the Helm release ops/web",
    },
  ],
};
