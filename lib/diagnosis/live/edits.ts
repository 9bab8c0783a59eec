import { refOf } from "@/lib/model/cluster";
import { describeRef } from "@/lib/model/ref";
import type { Findings, Inquiry } from "../advisor";
import { confirmed, ruledOut } from "../checks";
import { found } from "./bounded-reader";
import { describeWriter, writersOf } from "./writers";

/** For content that was refused: an edit since may be the fix, though only the next attempt can tell. */
export async function checkEdited({ record, lead, sightings }: Inquiry): Promise<Findings> {
  const object = sightings.find(({ lookup }) => found(lookup) === lead)?.ownerObject ?? lead;
  const writer = object && writersOf(object).find(({ paths }) => paths.some((path) => path.startsWith("spec")));
  if (!object || !writer) return { cause: "unknown", checks: [] };
  const title = `${describeRef(refOf(object))} is unchanged since it was refused`;
  const verdict = writer.time > (record.lastSeen ?? 0) ? ruledOut : confirmed;
  return { cause: "unknown", checks: [verdict(title, `Its spec was last written by ${describeWriter(writer)}.`)] };
}
