import { isBuiltIn } from "@/lib/kube/kinds";
import { groupOf, type KubeObject } from "@/lib/model/cluster";
import type { ObjectClass } from "@/lib/model/ref";
import { ack } from "./ack";
import { coreDns, metricsServer } from "./add-ons";
import { argoCd } from "./argo-cd";
import { argoRollouts } from "./argo-rollouts";
import { argoWorkflows } from "./argo-workflows";
import { aso } from "./aso";
import { certManager } from "./cert-manager";
import { clusterApi } from "./cluster-api";
import { clusterAutoscaler } from "./cluster-autoscaler";
import { configConnector } from "./config-connector";
import { crossplane } from "./crossplane";
import { csiSnapshots } from "./csi-snapshots";
import { eck } from "./eck";
import type { Ecosystem, Manager, Release } from "./ecosystem";
import { externalSecrets } from "./external-secrets";
import { flux } from "./flux";
import { gloo } from "./gloo";
import { helm } from "./helm";
import { ingressNginx } from "./ingress-nginx";
import { karpenter } from "./karpenter";
import { keda } from "./keda";
import { kubernetes } from "./kubernetes";
import { kubevirt } from "./kubevirt";
import { kyverno } from "./kyverno";
import { sealedSecrets } from "./sealed-secrets";
import { strimzi } from "./strimzi";
import { terraform } from "./terraform";
import { traefik } from "./traefik";
import { vaultSecrets } from "./vault-secrets";
import { velero } from "./velero";

/** The order matters only among deploy tools: Flux and Argo CD drive Helm, so they come before it. */
export const ECOSYSTEMS: Ecosystem[] = [
  kubernetes,
  flux,
  argoCd,
  helm,
  ack,
  argoRollouts,
  argoWorkflows,
  aso,
  certManager,
  clusterApi,
  clusterAutoscaler,
  configConnector,
  crossplane,
  csiSnapshots,
  eck,
  externalSecrets,
  gloo,
  ingressNginx,
  coreDns,
  metricsServer,
  karpenter,
  keda,
  kubevirt,
  kyverno,
  sealedSecrets,
  strimzi,
  terraform,
  traefik,
  vaultSecrets,
  velero,
];

export function ecosystemById(id: string | undefined): Ecosystem | undefined {
  return ECOSYSTEMS.find((ecosystem) => ecosystem.id === id);
}

/** Products put their finalizers on Secrets and the like too, which stay Kubernetes' own. */
export function ecosystemOfKind(of: ObjectClass, finalizers: string[] = []): Ecosystem | undefined {
  if (isBuiltIn(of)) return kubernetes;
  return (
    ECOSYSTEMS.find(({ groups }) => groups?.test(of.group ?? "")) ??
    ECOSYSTEMS.find((ecosystem) => finalizers.some((finalizer) => ecosystem.finalizers?.test(finalizer)))
  );
}

export function ecosystemOfObject({ apiVersion, kind, metadata }: KubeObject): Ecosystem | undefined {
  return ecosystemOfKind({ group: groupOf(apiVersion), kind }, metadata.finalizers);
}

export function ecosystemOfError(error: string): Ecosystem | undefined {
  return ECOSYSTEMS.find(({ wording }) => wording?.test(error));
}

/** The deploy tool that would undo a change made by hand. */
export function managerOf(object: KubeObject): Manager | undefined {
  return ECOSYSTEMS.map((ecosystem) => ecosystem.managerOf?.(object)).find(Boolean);
}

const WAITING_FINALIZERS = new Map(
  ECOSYSTEMS.flatMap(({ waitingFinalizers = {} }) => Object.entries(waitingFinalizers)),
);

/** What a finalizer waits for on purpose, as whole sentences. */
export function purposeOf(finalizer: string): string | undefined {
  return WAITING_FINALIZERS.get(finalizer);
}

export function hints(topic: keyof NonNullable<Ecosystem["hints"]>): string[] {
  return ECOSYSTEMS.flatMap((ecosystem) => ecosystem.hints?.[topic] ?? []);
}

const RELEASING = ECOSYSTEMS.filter((ecosystem) => ecosystem.releaseOf);

export function releaseOf(object: KubeObject): Release | undefined {
  return RELEASING.map((ecosystem) => ecosystem.releaseOf?.(object)).find(Boolean);
}
