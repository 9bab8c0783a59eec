import { at, listAt, textAt } from "./fields";

export interface Setting {
  relation: "mounts" | "reads";
  kind: "ConfigMap" | "Secret";
  name: string;
  isOptional: boolean;
}

/** The ConfigMaps and Secrets that a pod's spec mounts or takes variables from. */
export function settingsOf(podSpec: unknown): Setting[] {
  const volumes = listAt(podSpec, "volumes").flatMap((volume) => [volume, ...listAt(volume, "projected.sources")]);
  const containers = [...listAt(podSpec, "initContainers"), ...listAt(podSpec, "containers")];
  const variables = containers.flatMap((container) => [...listAt(container, "envFrom"), ...listAt(container, "env")]);
  const within = (
    places: unknown[],
    relation: Setting["relation"],
    kind: Setting["kind"],
    ...paths: string[]
  ): Setting[] =>
    places
      .flatMap((place) => paths.map((path) => at(place, path)))
      .flatMap((source) => {
        const name = textAt(source, "name") ?? textAt(source, "secretName");
        return name ? { relation, kind, name, isOptional: at(source, "optional") === true } : [];
      });
  return [
    ...within(volumes, "mounts", "ConfigMap", "configMap"),
    ...within(volumes, "mounts", "Secret", "secret"),
    ...within(variables, "reads", "ConfigMap", "configMapRef", "valueFrom.configMapKeyRef"),
    ...within(variables, "reads", "Secret", "secretRef", "valueFrom.secretKeyRef"),
  ];
}

/** Without the cluster's certificate authority, which every pod is given. */
export function configMapsOf(podSpec: unknown): string[] {
  const own = settingsOf(podSpec).filter(({ kind, name }) => kind === "ConfigMap" && name !== "kube-root-ca.crt");
  return [...new Set(own.map(({ name }) => name))];
}
