import type { Edge } from "@/lib/kube/edges/edge";
import { listAt, numberAt, textAt, timeAt } from "@/lib/kube/fields";
import { findKind } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/model/cluster";
import { HOUR } from "@/lib/model/time";
import { type Ecosystem, type Failing, makesSecret, type Retry, type Step, sample } from "./ecosystem";

const FAILED_ISSUANCE = /certificate request has failed to complete|Backing off from issuance/i;
const FORGET_FAILURE: Step = { path: ["status", "lastFailureTime"], value: null };
const ISSUER_ANNOTATIONS = ["cert-manager.io/issuer", "cert-manager.io/cluster-issuer"];
const AFTER_FAILURE = { first: HOUR, longest: 32 * HOUR };

/** The wait is worked out from the status, so neither an annotation nor a restart shortens it. */
function retry({ ref: { kind = "" }, object, error }: Failing): Retry | undefined {
  if (/^(certificaterequest|order|challenge)s?$/i.test(kind)) {
    const explanation =
      "cert-manager retries one that is pending. One that has failed is final: renew its Certificate.";
    return { nudge: [], explanation };
  }
  const failedAt = timeAt(object, "status.lastFailureTime");
  if (!/^certificates?$/i.test(kind) || (object ? !failedAt : !FAILED_ISSUANCE.test(error))) return undefined;
  const attempts = Math.max(1, numberAt(object, "status.failedIssuanceAttempts") ?? 1);
  return {
    backoff: AFTER_FAILURE,
    dueAt: failedAt && failedAt + Math.min(HOUR * 2 ** (attempts - 1), AFTER_FAILURE.longest),
    nudge: [FORGET_FAILURE],
    explanation:
      "After a failed issuance cert-manager waits 1 to 32 hours, even if it is restarted. Clearing the time of the failure ends the wait, as “cmctl renew” does. Each attempt counts against the issuer's rate limits.",
  };
}

/** An Ingress that names an issuer gets a Certificate for each of its TLS Secrets. */
function edgesByAnnotation(object: KubeObject): Edge[] {
  const { namespace, annotations = {} } = object.metadata;
  if (object.kind !== "Ingress" || !ISSUER_ANNOTATIONS.some((key) => annotations[key])) return [];
  const secrets = listAt(object, "spec.tls").map((tls) => textAt(tls, "secretName"));
  const where = (certificate: KubeObject): boolean => secrets.includes(textAt(certificate, "spec.secretName"));
  return [
    {
      relation: "is secured by",
      bearing: "backend",
      to: { group: "cert-manager.io", kind: "Certificate", namespace, where },
    },
  ];
}

export const certManager: Ecosystem = {
  id: "cert-manager",
  groups: /(^|\.)cert-manager\.io$/,
  fieldManagers: /^cert-manager/,
  readsSecretsElsewhere: /^(?:Challenge|Order|CertificateRequest)$/,
  remarks: {
    elsewhere:
      "An Issuer reads it from its own namespace, and a ClusterIssuer from the one that cert-manager runs in, unless --cluster-resource-namespace names another.",
  },
  retry,
  edgesByAnnotation,
  links: (object) => (object.kind === "Certificate" ? makesSecret(object, textAt(object, "spec.secretName")) : {}),
  logs: {
    loggerRoot: "cert-manager",
    // Never `related_resource_*`, which is a child.
    objectFrom(text) {
      const name = text("resource_name");
      return name ? { name, namespace: text("resource_namespace"), kind: text("resource_kind") } : undefined;
    },
    kindOf(controller) {
      if (controller === "challenges") return { kind: "Challenge", group: "acme.cert-manager.io" };
      if (controller === "orders") return { kind: "Order", group: "acme.cert-manager.io" };
      return findKind(/^(certificates|certificaterequests)-/.exec(controller)?.[1] ?? "", "reconciled");
    },
  },
  samples: [
    {
      about: "a Certificate whose fourth issuance failed",
      object: sample("cert-manager.io/v1", "Certificate", {
        spec: { secretName: "web-tls" },
        status: { lastFailureTime: "2026-03-02T09:00:00Z", failedIssuanceAttempts: 4 },
      }),
      retry: { dueAt: Date.parse("2026-03-02T17:00:00Z"), nudge: [FORGET_FAILURE] },
      links: { provides: [{ kind: "Secret", namespace: "shop", name: "web-tls" }] },
    },
    { about: "an Order", object: sample("acme.cert-manager.io/v1", "Order"), retry: { nudge: [] } },
  ],
};
