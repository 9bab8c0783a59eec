import { html } from "hono/html";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

/** A page for someone who is not signed in, and so cannot be shown the dashboard's own. */
export async function notice(status: number, title: string, text: string, link?: string): Promise<Response> {
  const page = await html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>${title} · Retrace</title>
<main style="font: 16px/1.5 system-ui, sans-serif; max-width: 34rem; margin: 20vh auto; padding: 0 1rem">
<h1 style="font-size: 1.4rem">${title}</h1>
<p style="overflow-wrap: anywhere">${text}</p>
${link && html`<p><a href="/auth/login">${link}</a></p>`}
</main>
</html>`;
  const headers = { "content-type": "text/html; charset=utf-8", "content-security-policy": POLICY };
  return new Response(String(page), { status, headers });
}
