import { plainText } from "./plain-text";

/** HTML or XML that is safe to emit. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | null | undefined | Content[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

function serialise(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(serialise).join("");
  if (content === false || content === null || content === undefined) return "";
  return plainText(String(content)).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? "");
}

/** A template in which every value is escaped, unless it came from another such template. */
export function markup(literals: TemplateStringsArray, ...values: Content[]): Markup {
  const unindented = literals.map((literal) => literal.replace(/\n +/g, "\n"));
  return new Markup(unindented.map((literal, index) => literal + serialise(values[index])).join(""));
}
