import { cloudLogging } from "./cloud-logging";
import { docker } from "./docker";
import type { Contents, Envelope } from "./envelope";
import { loki } from "./loki";

export const ENVELOPES: Envelope[] = [docker, cloudLogging, loki];

const FIRST_KEY = new RegExp(`^\\{ ?"(?:${ENVELOPES.flatMap(({ firstKeys }) => firstKeys).join("|")})"`);

export function mayBeEnvelope(text: string): boolean {
  return FIRST_KEY.test(text);
}

export function openEnvelope(record: Record<string, unknown>): Contents | undefined {
  for (const envelope of ENVELOPES) {
    const contents = envelope.open(record);
    if (contents) return contents;
  }
  return undefined;
}
