import { listAt, textAt } from "./fields";

/** The ConfigMaps that a pod's spec mounts or takes variables from. */
export function configMapsOf(podSpec: unknown): string[] {
  const containers = [...listAt(podSpec, "initContainers"), ...listAt(podSpec, "containers")];
  const names = [
    ...listAt(podSpec, "volumes")
      .flatMap((volume) => [volume, ...listAt(volume, "projected.sources")])
      .map((source) => textAt(source, "configMap.name")),
    ...containers.flatMap((container) => [
      ...listAt(container, "envFrom").map((source) => textAt(source, "configMapRef.name")),
      ...listAt(container, "env").map((variable) => textAt(variable, "valueFrom.configMapKeyRef.name")),
    ]),
  ];
  // Every pod is given the cluster's certificate authority.
  return [...new Set(names.filter((name) => name !== undefined))].filter((name) => name !== "kube-root-ca.crt");
}
