import type { Fix } from "@/lib/model/diagnosis";

/** A few words and a colon that begin a sentence, at the end of a text. */
const TRAILING_LABEL = /(?<=^|[.!?]\s)[^.!?:]{1,40}: $/;

/** A fix's detail repeats its warning, for clients that do not know that field. A page shows the warning apart. */
export function detailWithoutWarning({ detail, warning }: Pick<Fix, "detail" | "warning">): string {
  const start = warning ? detail.lastIndexOf(warning) : -1;
  if (!warning || start < 0) return detail;
  const before = detail.slice(0, start).replace(TRAILING_LABEL, "");
  return (before + detail.slice(start + warning.length).trimStart()).trim();
}
