import { CONFIG_MAPS, call, ignoreNotFound, pathOf, SECRETS } from "./api.mjs";
import { wrap } from "./log.mjs";

/** A Certificate fills the Secret that it names from its issuer's ConfigMap, so that other objects can wait on it. */
export const certificates = {
  name: "certificate",
  apiVersion: "platform.example.com/v1",
  kind: "Certificate",
  plural: "certificates",
  success: { reason: "Issued", message: "The certificate is up to date" },
  triggerOf: ({ metadata }) => [metadata.generation, metadata.annotations],

  async reconcile({ metadata: { namespace }, spec: { issuer, secretName } }, say) {
    if (await call("GET", pathOf(SECRETS, namespace, secretName)).catch(ignoreNotFound)) return;
    say("Issuing certificate", { issuer });
    const { data } = await call("GET", pathOf(CONFIG_MAPS, namespace, issuer)).catch(wrap("failed to load the issuer"));
    await call("POST", pathOf(SECRETS, namespace), { metadata: { name: secretName }, stringData: data }).catch(
      wrap("failed to store the certificate"),
    );
  },
};
