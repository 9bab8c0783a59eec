import type { KubeObject } from "@/lib/model/cluster";
import { qualifiedName } from "@/lib/model/ref";

/** The deploy tool that would undo a change made by hand, as a phrase. Flux and Argo CD come first: they drive Helm. */
export function managerOf({ metadata }: KubeObject): string | undefined {
  const { labels = {}, annotations = {}, managedFields = [] } = metadata;
  for (const [domain, kind] of [
    ["helm.toolkit.fluxcd.io", "HelmRelease"],
    ["kustomize.toolkit.fluxcd.io", "Kustomization"],
  ]) {
    const name = labels[`${domain}/name`];
    if (name) return `the Flux ${kind} ${qualifiedName({ namespace: labels[`${domain}/namespace`], name })}`;
  }
  const appliedByArgo = managedFields.some(({ manager }) => manager?.startsWith("argocd-"));
  const application =
    annotations["argocd.argoproj.io/tracking-id"]?.split(":")[0] ??
    labels["argocd.argoproj.io/instance"] ??
    (appliedByArgo ? labels["app.kubernetes.io/instance"] : undefined);
  if (application) return `the Argo CD Application ${application}`;
  const release = annotations["meta.helm.sh/release-name"];
  if (!release) return undefined;
  return `the Helm release ${qualifiedName({ namespace: annotations["meta.helm.sh/release-namespace"], name: release })}`;
}

export function belongsThere(manager: string): string {
  return `The object is managed by ${manager}, so make the change in its source: one made by hand is undone at the next sync or upgrade.`;
}
