import { X509Certificate } from "node:crypto";
import type { Millis } from "@/lib/model/time";
import { confirmed, type Observation, ruledOut } from "../checks";
import { timestamp } from "../prose";

const PEM = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

function expiriesIn(caBundle: string): Millis[] {
  return (Buffer.from(caBundle, "base64").toString().match(PEM) ?? []).flatMap((pem) => {
    try {
      return [Date.parse(new X509Certificate(pem).validTo)];
    } catch {
      return [];
    }
  });
}

export function checkCaBundle(caBundle: string | undefined, now: Millis): Observation {
  const title = "The caBundle is missing or expired";
  if (!caBundle)
    return confirmed(title, "There is none, so the API server trusts only the system's certificate authorities.");
  const expiries = expiriesIn(caBundle);
  if (expiries.length === 0) return confirmed(title, "It holds no certificate that can be read.");
  const last = Math.max(...expiries);
  return last < now
    ? confirmed(title, `It expired at ${timestamp(last)}.`)
    : ruledOut(
        title,
        `It is valid until ${timestamp(last)}, which does not show that it signed the server's certificate.`,
      );
}
