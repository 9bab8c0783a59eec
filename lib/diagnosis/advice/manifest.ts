import { isRecord, type Json, type JsonObject } from "@/lib/model/json";
import { visibleJson } from "./shell";

const PLAIN = /^(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z][\w./-]*$/i;

/** Anything that YAML 1.1 could read as more than a string is written as JSON. */
function inline(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  return typeof value === "string" && PLAIN.test(value) ? value : visibleJson(value);
}

function block(object: JsonObject): string[] {
  return Object.entries(object).flatMap(([name, value]) => {
    const key = inline(name);
    if (value === undefined) return [];
    if (isRecord(value) && Object.keys(value).length > 0)
      return [`${key}:`, ...block(value).map((line) => `  ${line}`)];
    if (!Array.isArray(value) || !value.some(isRecord)) return [`${key}: ${inline(value)}`];
    const items = value.map((item) => (isRecord(item) ? block(item) : [inline(item)]));
    return [`${key}:`, ...items.flatMap((lines) => lines.map((line, index) => `  ${index ? " " : "-"} ${line}`))];
  });
}

/** Written here because loading a YAML library would slow the start of `retrace analyze`. */
export function toYaml(...documents: JsonObject[]): string {
  return documents.map((document) => `${block(document).join("\n")}\n`).join("---\n");
}
