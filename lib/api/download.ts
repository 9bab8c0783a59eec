import { REPORT_POLICY } from "@/lib/reports/html/document";

const FORMATS = {
  html: { type: "text/html", extension: "html" },
  markdown: { type: "text/markdown", extension: "md" },
};

/** A document for the browser to save, under `name` and its format's extension. */
export function download(name: string, format: keyof typeof FORMATS, text: string): Response {
  const { type, extension } = FORMATS[format];
  const headers = {
    "content-type": `${type}; charset=utf-8`,
    "content-disposition": `attachment; filename="${name}.${extension}"`,
    "content-security-policy": REPORT_POLICY,
  };
  return new Response(text, { headers });
}
