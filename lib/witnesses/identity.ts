import { createHash } from "node:crypto";
import { type KubeObject, refOf } from "@/lib/model/cluster";
import { refKey } from "@/lib/model/ref";

/** The UID, or the name for an object in a file that has been stripped of it. */
export function identityOf(object: KubeObject): string {
  return object.metadata.uid ?? refKey(refOf(object));
}

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, 12);
}
