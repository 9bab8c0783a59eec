import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { Download, Share } from "lucide-react";
import { type ReactNode, type SyntheticEvent, useState } from "react";
import { incidentAddress, withQuery } from "@/components/api/addresses";
import { request } from "@/components/api/client";
import { useServerStatus } from "@/components/api/hooks";
import { Loaded } from "@/components/api/loaded";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Dialog } from "@/components/ui/dialog";
import { downloadText } from "@/components/ui/download";
import { Segmented } from "@/components/ui/segmented";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { CopyLinkButton } from "./copy-link-button";
import { Snapshots } from "./snapshots";

const FORMATS = { html: "HTML", markdown: "Markdown" };
type Format = keyof typeof FORMATS;

/** Fetched once for each opening of the dialog, so that what is downloaded is exactly what was previewed. */
function useExport(id: string, format: Format, mask: boolean): UseQueryResult<string> {
  const path = withQuery(`${incidentAddress(id)}/export`, { format, mask: mask ? "true" : undefined });
  return useQuery({
    queryKey: ["export", path],
    queryFn: async ({ signal }) => (await request(path, { signal })).text(),
    refetchInterval: false,
    gcTime: 0,
  });
}

function Way({ title, text, children }: { title: string; text: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="grid grid-cols-1 gap-2 px-5 py-3.5">
      <div>
        <h3 className="font-semibold">{title}</h3>
        <p className="text-xs text-muted">{text}</p>
      </div>
      {children}
    </section>
  );
}

/** A key goes only to the document that has the focus. The frame shares this origin, but may run no script. */
function passOnEscape({ currentTarget: frame }: SyntheticEvent<HTMLIFrameElement>): void {
  frame.contentDocument?.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") frame.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  });
}

function Preview({ format, query }: { format: Format; query: UseQueryResult<string> }): ReactNode {
  return (
    <div className="card relative min-h-80 flex-1 overflow-hidden">
      <Loaded query={query}>
        {(text) =>
          format === "html" ? (
            <iframe
              title="Preview of the report"
              sandbox="allow-same-origin"
              onLoad={passOnEscape}
              srcDoc={text}
              className="absolute size-[125%] origin-top-left scale-80"
            />
          ) : (
            <textarea
              readOnly
              aria-label="Preview of the Markdown"
              value={text}
              className="absolute size-full resize-none p-3 font-mono text-xs -outline-offset-2"
            />
          )
        }
      </Loaded>
    </div>
  );
}

function ShareDialog({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const [mask, setMask] = useState(false);
  const [format, setFormat] = useState<Format>("html");
  const exports = { html: useExport(id, "html", mask), markdown: useExport(id, "markdown", mask) };
  const { data: html } = exports.html;
  const { data: markdown } = exports.markdown;
  const fileName = `retrace-${id}${mask ? "-masked" : ""}`;
  const local = !useServerStatus()?.publicUrl && /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  const reach = local ? " It opens only on this machine; for a colleague, send a file." : "";

  return (
    <Dialog
      title="Share this incident"
      description="Check what leaves before you send it."
      onClose={onClose}
      className="max-w-5xl"
    >
      <div className="grid grid-cols-1 md:min-h-136 md:grid-cols-[23rem_minmax(0,1fr)]">
        <div className="divide-y">
          <Way title="Link" text={`This view, live, with its times pinned.${reach}`}>
            <div>
              <CopyLinkButton small />
            </div>
          </Way>
          <label className="flex cursor-pointer gap-2.5 px-5 py-3.5">
            <input type="checkbox" checked={mask} onChange={() => setMask(!mask)} className="checkbox mt-[3px]" />
            <span>
              <span className="block font-semibold">Mask names</span>
              <span className="block text-xs text-muted">
                In files and snapshots, pseudonyms replace names and unfamiliar words. Notes and surrounding lines are
                left out.
              </span>
            </span>
          </label>
          <Way title="File" text="One HTML file that opens offline, or Markdown for a bug report.">
            <div className="flex flex-wrap gap-2">
              <Button
                small
                aria-label="Download HTML"
                icon={Download}
                disabled={!html}
                onClick={() => downloadText(`${fileName}.html`, html ?? "")}
              >
                HTML
              </Button>
              <Button
                small
                aria-label="Download Markdown"
                icon={Download}
                disabled={!markdown}
                onClick={() => downloadText(`${fileName}.md`, markdown ?? "")}
              >
                Markdown
              </Button>
              <CopyButton small label="Copy Markdown" disabled={!markdown} text={markdown ?? ""} />
            </div>
          </Way>
          <Way
            title="Snapshot"
            text={`A frozen page on this server. It outlives retention, until you revoke it.${local ? " It too opens only on this machine." : ""}`}
          >
            <Snapshots incidentId={id} mask={mask} />
          </Way>
        </div>
        <div className="flex flex-col gap-2 bg-inset p-4 pt-3 max-md:border-t md:border-l">
          <div className="flex items-center justify-between">
            <h3 className="caption">What leaves, with {mask ? "masked" : "real"} names</h3>
            <Segmented label="Preview format" options={FORMATS} value={format} onChange={setFormat} />
          </div>
          <Preview format={format} query={exports[format]} />
        </div>
      </div>
    </Dialog>
  );
}

export function ShareButton({ id }: { id: string }): ReactNode {
  const [open, setOpen] = useState(false);
  useShortcuts({ s: () => setOpen(true) });
  return (
    <>
      <Button variant="primary" icon={Share} onClick={() => setOpen(true)}>
        Share
      </Button>
      {open && <ShareDialog id={id} onClose={() => setOpen(false)} />}
    </>
  );
}
