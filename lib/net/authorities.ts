import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { rootCertificates } from "node:tls";

/** Where Debian, Red Hat, SUSE and Alpine keep the authorities that the machine trusts. */
const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

/** What a Go program would trust here. Node.js knows only its own list, which lacks a company's authority. */
export function machineAuthorities(): string[] {
  const { SSL_CERT_FILE, SSL_CERT_DIR = "", NODE_EXTRA_CA_CERTS } = process.env;
  const files = [
    SSL_CERT_FILE || SYSTEM_BUNDLES.find(existsSync),
    ...SSL_CERT_DIR.split(delimiter).flatMap(filesIn),
    NODE_EXTRA_CA_CERTS,
  ];
  return [...rootCertificates, ...files.flatMap((file) => orNone(() => [readFileSync(file ?? "", "utf8")]))];
}

function filesIn(folder: string): string[] {
  return orNone(() => readdirSync(folder).map((name) => join(folder, name)));
}

/** Go passes over what it cannot read, such as a private key or a folder among the certificates. */
function orNone(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}
