"use client";

import { useQueryClient } from "@tanstack/react-query";
import { FileUp } from "lucide-react";
import { useRouter } from "next/navigation";
import { createContext, type ReactNode, use, useRef, useState } from "react";
import { withQuery } from "@/components/api/addresses";
import { request } from "@/components/api/client";
import { LIVE } from "@/components/api/query-keys";
import { messageOf } from "@/lib/model/errors";
import type { ImportResult } from "@/lib/model/views";
import { useDropAndPaste } from "./use-drop-and-paste";

export type Upload = { id: number; name: string; size: number } & (
  | { state: "queued" | "reading" }
  | { state: "done"; result: ImportResult }
  | { state: "failed"; reason: string }
);

interface Imports {
  uploads: Upload[];
  add(files: File[]): void;
}

const ImportsContext = createContext<Imports>({ uploads: [], add: () => {} });

export function useImports(): Imports {
  return use(ImportsContext);
}

async function upload(file: File): Promise<ImportResult> {
  const init = { method: "POST", body: file, headers: { "Content-Type": "application/octet-stream" } };
  return (await request(withQuery("/imports", { name: file.name }), init)).json();
}

/** Takes files that are dropped or pasted on any page, and sends them one at a time. It outlives navigation. */
export function ImportQueue({ children }: { children: ReactNode }): ReactNode {
  const router = useRouter();
  const client = useQueryClient();
  const [uploads, setUploads] = useState<Upload[]>([]);
  const queue = useRef({ tail: Promise.resolve(), length: 0 });

  function enqueue(file: File): void {
    const known = { id: queue.current.length++, name: file.name, size: file.size };
    const report = (next: Upload): void => setUploads((all) => all.map((one) => (one.id === next.id ? next : one)));
    setUploads((all) => [{ ...known, state: "queued" }, ...all]);
    queue.current.tail = queue.current.tail.then(async () => {
      report({ ...known, state: "reading" });
      try {
        report({ ...known, state: "done", result: await upload(file) });
      } catch (error) {
        report({ ...known, state: "failed", reason: messageOf(error) });
      }
      void client.invalidateQueries({ queryKey: [LIVE] });
    });
  }

  function add(files: File[]): void {
    files.forEach(enqueue);
    if (files.length > 0 && location.pathname !== "/import") router.push("/import");
  }

  const dragging = useDropAndPaste(add);
  return (
    <ImportsContext value={{ uploads, add }}>
      {children}
      {dragging && (
        <div className="pointer-events-none fixed inset-0 z-50 bg-page/90 p-6">
          <p className="flex h-full flex-col items-center justify-center gap-3 rounded-2xl border-2 border-dashed border-accent text-lg font-semibold">
            <FileUp className="size-8 text-accent" />
            Drop to import
          </p>
        </div>
      )}
    </ImportsContext>
  );
}
