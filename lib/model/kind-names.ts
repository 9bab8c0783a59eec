/** The ways in which kubectl spells a kind, for where there is no cluster to ask. */

export const SHORT_NAMES = new Map(
  Object.entries({
    cj: "cronjob",
    cm: "configmap",
    crd: "customresourcedefinition",
    crds: "customresourcedefinition",
    csr: "certificatesigningrequest",
    deploy: "deployment",
    ds: "daemonset",
    ep: "endpoints",
    hpa: "horizontalpodautoscaler",
    ing: "ingress",
    limits: "limitrange",
    netpol: "networkpolicy",
    no: "node",
    ns: "namespace",
    pc: "priorityclass",
    pdb: "poddisruptionbudget",
    po: "pod",
    pv: "persistentvolume",
    pvc: "persistentvolumeclaim",
    quota: "resourcequota",
    rc: "replicationcontroller",
    rs: "replicaset",
    sa: "serviceaccount",
    sc: "storageclass",
    sts: "statefulset",
    svc: "service",
  }),
);

export function pluralOf(kind: string): string {
  const singular = kind.toLowerCase();
  if (singular === "endpoints") return singular;
  return /(?:s|x|ch|sh)$/.test(singular) ? `${singular}es` : `${singular.replace(/(?<![aeiou])y$/, "ie")}s`;
}
