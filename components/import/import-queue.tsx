"use client";

import { useQueryClient } from "@tanstack/react-query";
import { FileUp } from "lucide-react";
import { useRouter } from "next/navigation";
import { createContext, type ReactNode, use, useRef, useState } from "react";
import { withQuery } from "@/components/api/addresses";
import { ApiError, request } from "@/components/api/client";
import { LIVE } from "@/components/api/query-keys";
import { messageOf } from "@/lib/model/errors";
import type { ImportResult } from "@/lib/model/views";
import { useDropAndPaste } from "./use-drop-and-paste";

/** The same file would get the same answer again. */
const REFUSALS = [400, 403, 413];

export type Upload = { id: number; file: File } & (
  | { state: "queued" | "reading" }
  | { state: "done"; result: ImportResult }
  | { state: "failed"; reason: string; isRefused: boolean }
);

interface Imports {
  uploads: Upload[];
  /** Resolves to whether all of them were taken. */
  add(files: File[]): Promise<boolean>;
  retry(upload: Upload): void;
  /** Takes down what was said of an import that has been removed. */
  forget(importId: string): void;
}

const ImportsContext = createContext<Imports>({
  uploads: [],
  add: async () => false,
  retry: () => {},
  forget: () => {},
});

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
  const queue = useRef({ tail: Promise.resolve(true), length: 0 });

  const drop = (isDropped: (one: Upload) => boolean): void => setUploads((all) => all.filter((one) => !isDropped(one)));

  function enqueue(file: File): Promise<boolean> {
    const known = { id: queue.current.length++, file };
    const report = (next: Upload): void => setUploads((all) => all.map((one) => (one.id === next.id ? next : one)));
    setUploads((all) => [{ ...known, state: "queued" }, ...all]);
    queue.current.tail = queue.current.tail.then(async () => {
      report({ ...known, state: "reading" });
      try {
        const result = await upload(file);
        report({ ...known, state: "done", result });
        return result.outcome !== "skipped";
      } catch (error) {
        const isRefused = error instanceof ApiError && REFUSALS.includes(error.status);
        report({ ...known, state: "failed", reason: messageOf(error), isRefused });
        return false;
      } finally {
        void client.invalidateQueries({ queryKey: [LIVE] });
      }
    });
    return queue.current.tail;
  }

  async function add(files: File[]): Promise<boolean> {
    const taken = Promise.all(files.map(enqueue));
    if (files.length > 0 && location.pathname !== "/import") router.push("/import");
    return (await taken).every(Boolean);
  }

  function retry({ id, file }: Upload): void {
    drop((one) => one.id === id);
    void enqueue(file);
  }

  const forget = (importId: string): void => drop((one) => one.state === "done" && one.result.id === importId);

  const dragging = useDropAndPaste(add);
  return (
    <ImportsContext value={{ uploads, add, retry, forget }}>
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
