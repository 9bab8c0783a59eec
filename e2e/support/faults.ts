/** Ways to break the lab that the scenario tests and the demo share. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { lab } from "./lab";
import { object } from "./manifests";

interface PolicyRule {
  resources?: string[];
  verbs: string[];
}

/** Takes one verb from a built-in controller's ClusterRole. Resolves with a function that puts it back. */
export async function revoke(controller: string, verb: string, resource: string): Promise<() => Promise<unknown>> {
  const name = `system:controller:${controller}`;
  const { rules } = JSON.parse(await lab.kubectl(["get", "clusterrole", name, "-o", "json"])) as {
    rules: PolicyRule[];
  };
  const setRules = (value: PolicyRule[]): Promise<string> =>
    lab.kubectl(["patch", "clusterrole", name, "--type=merge", "-p", JSON.stringify({ rules: value })]);
  const reduced = rules.flatMap((rule) =>
    rule.resources?.includes(resource)
      ? [
          { ...rule, resources: [resource], verbs: rule.verbs.filter((allowed) => allowed !== verb) },
          { ...rule, resources: rule.resources.filter((other) => other !== resource) },
        ]
      : rule,
  );
  await setRules(reduced.filter(({ resources, verbs }) => verbs.length > 0 && resources?.length !== 0));
  return () => setRules(rules);
}

/** Gives a Lease, for an hour, to a holder that does not exist. */
export async function usurp(namespace: string, lease: string): Promise<void> {
  const renewTime = new Date().toISOString().replace("Z", "000Z");
  const spec = { holderIdentity: "other-replica", leaseDurationSeconds: 3600, renewTime };
  await lab.kubectl(["-n", namespace, "patch", "lease", lease, "--type=merge", "-p", JSON.stringify({ spec })]);
}

export interface Backend {
  port: number;
  /** Until this is called, it resets every connection. It keeps its port, so that nothing else can take it. */
  start(): void;
  close(): void;
}

/** An HTTPS server on loopback, with the lab's certificate, for the API server to call. */
export async function reserveBackend(answer: (path: string, body: unknown) => unknown): Promise<Backend> {
  const [cert, key] = ["server.crt", "server.key"].map((file) => readFileSync(join(lab.dir, file)));
  let started = false;
  const server = createServer({ cert, key }, async (request, response) => {
    const result = await answer(request.url ?? "", request.method === "POST" ? await json(request) : undefined);
    response.writeHead(result ? 200 : 404, { "content-type": "application/json" }).end(JSON.stringify(result ?? {}));
  }).prependListener("connection", (socket) => started || socket.destroy());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    start() {
      started = true;
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

export function admitEverything(_path: string, review: unknown): object {
  const { apiVersion, kind, request } = review as { apiVersion: string; kind: string; request: { uid: string } };
  return { apiVersion, kind, response: { uid: request.uid, allowed: true } };
}

/** A webhook that every new pod must pass in namespaces labelled `<name>=on`. */
export function podWebhook(clientConfig: object, name = "policy"): object {
  const caBundle = readFileSync(join(lab.dir, "ca.crt"), "base64");
  return object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", name, {
    webhooks: [
      {
        name: `pods.${name}.example.com`,
        clientConfig: { caBundle, ...clientConfig },
        sideEffects: "None",
        timeoutSeconds: 30,
        admissionReviewVersions: ["v1"],
        namespaceSelector: { matchLabels: { [name]: "on" } },
        rules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }],
      },
    ],
  });
}

/** A policy that wants a `team` label on new pods in namespaces labelled `team-policy=on`. */
export function teamLabelPolicy(): object[] {
  const apiVersion = "admissionregistration.k8s.io/v1";
  const resourceRules = [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }];
  const expression = "has(object.metadata.labels) && 'team' in object.metadata.labels";
  return [
    object(apiVersion, "ValidatingAdmissionPolicy", "require-team", {
      spec: { matchConstraints: { resourceRules }, validations: [{ expression, message: "pods need a team label" }] },
    }),
    object(apiVersion, "ValidatingAdmissionPolicyBinding", "require-team", {
      spec: {
        policyName: "require-team",
        validationActions: ["Deny"],
        matchResources: { namespaceSelector: { matchLabels: { "team-policy": "on" } } },
      },
    }),
  ];
}

export function autoscaler(path: string, target: string): object {
  const scaleTargetRef = { apiVersion: "apps/v1", kind: "Deployment", name: target };
  const metrics = [
    { type: "Resource", resource: { name: "memory", target: { type: "AverageValue", averageValue: "100Mi" } } },
  ];
  return object("autoscaling/v2", "HorizontalPodAutoscaler", path, {
    spec: { scaleTargetRef, maxReplicas: 2, metrics },
  });
}

/** Resolves once admission refuses a pod there: policies, webhooks and quotas take a moment to come into force. */
export async function untilPodsAreRefused(namespace: string, words: string): Promise<void> {
  const probe = `kubectl -n ${namespace} run probe --image=lab/busybox --dry-run=server`;
  await lab.shell(`for _ in {1..100}; do [[ $(${probe} 2>&1) == *'${words}'* ]] && exit; sleep 0.3; done; exit 1`);
}

/** Resolves once the namespaces can run pods, so that a scenario fails for its own reason only. */
export async function createNamespaces(...objects: object[]): Promise<void> {
  await lab.apply(objects);
  for (const { kind, metadata } of objects as { kind: string; metadata: { name: string } }[])
    if (kind === "Namespace")
      await lab.kubectl(["-n", metadata.name, "wait", "--for=create", "serviceaccount/default"]);
}
