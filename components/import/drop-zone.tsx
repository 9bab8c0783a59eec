import { FileUp } from "lucide-react";
import type { ChangeEvent, ReactNode } from "react";
import { useImports } from "./import-queue";

export function DropZone(): ReactNode {
  const { add } = useImports();

  function choose({ target }: ChangeEvent<HTMLInputElement>): void {
    void add([...(target.files ?? [])]);
    target.value = "";
  }

  return (
    <label
      data-takes-paste
      className="relative flex cursor-pointer flex-col items-center justify-center rounded-lg border border-dashed border-line-strong bg-inset px-4 py-7 text-center outline-accent hover:border-accent has-focus-visible:outline-2"
    >
      <input type="file" multiple onChange={choose} className="sr-only" />
      <FileUp className="mb-2 size-5 text-muted" />
      <span className="font-medium">
        Drop files or a folder, paste, or <span className="link">choose files</span>
      </span>
      <span className="text-xs text-muted">Credentials are redacted before anything is stored.</span>
    </label>
  );
}
