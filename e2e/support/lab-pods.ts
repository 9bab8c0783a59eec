import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { lab } from "./lab";
import { CONTAINER, object } from "./manifests";
import { temporaryFolder } from "./retrace";

const PATCH = [
  { op: "add", path: "/spec/hostNetwork", value: true },
  { op: "add", path: "/spec/terminationGracePeriodSeconds", value: 0 },
  { op: "add", path: "/spec/containers/0/image", value: CONTAINER.image },
];

/** Lets ordinary busybox pods run in one namespace of the lab, which has no registry and no pod network. Returns the undoing. */
export async function adaptPodsIn(namespace: string): Promise<() => Promise<void>> {
  const folder = temporaryFolder();
  await lab.shell(`cd '${folder}'
    openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=lab -addext subjectAltName=IP:127.0.0.1`);
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(folder, name)));
  const server = createServer({ key, cert }, async (incoming, outgoing) => {
    const { apiVersion, kind, request } = await json(incoming);
    const response = { uid: request.uid, allowed: true, patchType: "JSONPatch", patch: btoa(JSON.stringify(PATCH)) };
    outgoing.setHeader("content-type", "application/json").end(JSON.stringify({ apiVersion, kind, response }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const webhook = {
    name: "pods.lab.example.com",
    clientConfig: { url: `https://127.0.0.1:${server.address().port}`, caBundle: cert.toString("base64") },
    sideEffects: "None",
    admissionReviewVersions: ["v1"],
    namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": namespace } },
    rules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }],
  };
  const kind = "MutatingWebhookConfiguration";
  await lab.apply(object("admissionregistration.k8s.io/v1", kind, namespace, { webhooks: [webhook] }));
  return async () => {
    await lab.kubectl(["delete", kind, namespace]);
    server.close().closeAllConnections();
  };
}
