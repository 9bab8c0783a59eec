import { X509Certificate } from "node:crypto";
import { UserError } from "@/lib/model/errors";
import { machineAuthorities } from "@/lib/net/authorities";
import type { Target } from "./kubeconfig";
import { readPem } from "./kubeconfig-file";

/** The certificates that may vouch for the server: the kubeconfig's, or else the machine's, as for kubectl. */
export function authoritiesOf({ name, cluster }: Target): string[] {
  const pem = readPem(cluster.caData, cluster.caFile, "certificate authority");
  if (!pem) return machineAuthorities();
  // OpenSSL would stop at a block that it cannot read, where kubectl skips it.
  const certificates = pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g)?.filter(isCertificate);
  if (certificates?.length) return certificates;
  throw new UserError(`The certificate authority of "${name}" is not a PEM certificate; fetch the kubeconfig again.`);
}

function isCertificate(pem: string): boolean {
  try {
    return Boolean(new X509Certificate(pem));
  } catch {
    return false;
  }
}
