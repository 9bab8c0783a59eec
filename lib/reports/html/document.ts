import { createHash } from "node:crypto";
import { VERSION } from "@/lib/model/version";
import { Markup, markup } from "../markup";
import { STYLES } from "./styles";

/** The file's own policy, which a server that sends it should repeat: one known stylesheet, and nothing else at all. */
export const REPORT_POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${createHash("sha256").update(STYLES).digest("base64")}'`,
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

interface Parts {
  title: string;
  /** The time or the period that it speaks of. */
  when: string | undefined;
  main: Markup;
  hint?: string;
}

/** One file that opens offline. It has no script, and links to nothing outside itself. */
export function htmlDocument({ title, when, main, hint }: Parts): string {
  return markup`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${REPORT_POLICY}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>${title} · Retrace</title>
      <style>${new Markup(STYLES)}</style>
    </head>
    <body>
      <header>
        <strong>Retrace report</strong>
        ${when && markup`<span class="muted">${when}</span>`}
      </header>
      <main>${main}</main>
      <footer>Made by Retrace ${VERSION}.${hint && ` ${hint}`}</footer>
    </body>
    </html>\n`.source;
}
