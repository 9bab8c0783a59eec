import { useEffect, useEffectEvent, useState } from "react";
import { isTyping } from "@/components/ui/use-shortcuts";
import { droppedFiles } from "./dropped-files";

export function pastedFile(text: string): File {
  return new File([text], "pasted text");
}

/** Listens on the whole window, and returns whether files are being dragged over it. */
export function useDropAndPaste(onFiles: (files: File[]) => void): boolean {
  const [dragging, setDragging] = useState(false);
  const deliver = useEffectEvent(onFiles);

  useEffect(() => {
    function onDragOver(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(true);
    }

    function onDrop(event: DragEvent): void {
      setDragging(false);
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      // A folder that cannot be listed is sent as it is, so that its failure is shown like any other.
      const unopened = [...event.dataTransfer.files];
      droppedFiles(event.dataTransfer).then(deliver, () => deliver(unopened));
    }

    function onPaste({ target, clipboardData }: ClipboardEvent): void {
      // A stray paste on another page must not store whatever is on the clipboard.
      if (!clipboardData || isTyping(target) || !document.querySelector("[data-takes-paste]")) return;
      const text = clipboardData.getData("text/plain");
      if (clipboardData.files.length > 0) deliver([...clipboardData.files]);
      else if (text.trim()) deliver([pastedFile(text)]);
    }

    const listening = new AbortController();
    const { signal } = listening;
    window.addEventListener("dragover", onDragOver, { signal });
    window.addEventListener("dragleave", (event) => event.relatedTarget ?? setDragging(false), { signal });
    window.addEventListener("drop", onDrop, { signal });
    window.addEventListener("paste", onPaste, { signal });
    return () => listening.abort();
  }, []);

  return dragging;
}
