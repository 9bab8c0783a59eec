import { X509Certificate } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { rootCertificates } from "node:tls";
import { UserError } from "@/lib/model/errors";
import type { Target } from "./kubeconfig";
import { readPem } from "./kubeconfig-file";

/** Where Debian, Red Hat, SUSE and Alpine keep the authorities that the machine trusts. */
const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

/** The certificates that may vouch for the server: the kubeconfig's, or else the machine's, as for kubectl. */
export function authoritiesOf({ name, cluster }: Target): string[] {
  const pem = readPem(cluster.caData, cluster.caFile, "certificate authority");
  if (pem === undefined) return machineAuthorities();
  // OpenSSL would stop at a block that it cannot read, where kubectl skips it.
  const certificates = pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g)?.filter(isCertificate);
  if (certificates?.length) return certificates;
  throw new UserError(`The certificate authority of "${name}" is not a PEM certificate; fetch the kubeconfig again.`);
}

/** Node.js knows only its own list, which lacks a company's authority. */
function machineAuthorities(): string[] {
  const { SSL_CERT_FILE, NODE_EXTRA_CA_CERTS } = process.env;
  const files = [SSL_CERT_FILE || SYSTEM_BUNDLES.find(existsSync), NODE_EXTRA_CA_CERTS];
  const bundles = files.flatMap((file) => (file && existsSync(file) ? readFileSync(file, "utf8") : []));
  return [...rootCertificates, ...bundles];
}

function isCertificate(pem: string): boolean {
  try {
    return Boolean(new X509Certificate(pem));
  } catch {
    return false;
  }
}
