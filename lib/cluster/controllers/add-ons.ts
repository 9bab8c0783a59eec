/** Add-ons reconcile nothing that users write, so no other sign finds them, and yet every workload depends on them. */

/** By a workload's name, its product label or the last part of an image's name. */
const ROLES = {
  DNS: /^(?:coredns|kube-dns|node-local-dns|k8s-dns-[a-z-]+|dns-default)$/,
  ingress:
    /^(?:ingress-nginx|nginx-ingress|traefik|haproxy-ingress|kubernetes-ingress|contour|envoy-gateway|kong-ingress)$/,
  "pod network":
    /^(?:calico-node|calico-typha|canal|cilium|(?:kube-)?flannel(?:-ds)?|aws-node|amazon-k8s-cni|azure-cns|weave-net|antrea-agent|kindnetd?|kube-router|ovnkube-node|(?:kube-)?multus(?:-ds|-cni)?)$/,
  // Every driver runs one of these beside it.
  storage: /^csi-(?:node-driver-registrar|provisioner|attacher|resizer|snapshotter)$/,
  metrics: /^(?:metrics-server|kube-state-metrics|prometheus|prometheus-adapter)$/,
};
export type AddOn = keyof typeof ROLES;

export function addOnOf(
  workload: { kind: string; name: string },
  labels: Record<string, string>,
  images: string[],
): AddOn | undefined {
  if (workload.kind === "Job" || workload.kind === "CronJob") return undefined;
  const product = labels["k8s-app"] ?? labels["app.kubernetes.io/name"] ?? "";
  const names = [workload.name, product, ...images.map((image) => /([^/:@]+)(?:[:@][^/]*)?$/.exec(image)?.[1] ?? "")];
  return (Object.keys(ROLES) as AddOn[]).find((role) => names.some((name) => ROLES[role].test(name)));
}
