import { createHmac } from "node:crypto";
import { type Millis, SECOND } from "@/lib/model/time";
import type { Delivery, Post } from "../notification";

const ENCODED_SECRET = "whsec_";
/** Later ones in a digest go without their lists, since receivers limit the size of a request. */
const IN_FULL = 50;

/** Signed as the Standard Webhooks specification says, so that its libraries can verify it. */
export function webhookPost(url: string, secret: string, { id, notifications }: Delivery, now: Millis): Post {
  const [first] = notifications;
  const type = notifications.length === 1 ? `incident.${first?.change}` : "incident.digest";
  const sized = notifications.map((one, index) =>
    index < IN_FULL ? one : { ...one, incident: { ...one.incident, resources: [], checks: [], fixes: [] } },
  );
  const body = JSON.stringify({ type, timestamp: first?.at, data: { notifications: sized } });
  const timestamp = String(Math.floor(now / SECOND));
  const key = secret.startsWith(ENCODED_SECRET) ? Buffer.from(secret.slice(ENCODED_SECRET.length), "base64") : secret;
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return {
    url,
    body,
    headers: { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${signature}` },
  };
}
