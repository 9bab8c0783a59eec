import { isToolState } from "@/lib/model/tool-state";
import { tarOf } from "./tar";

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  // Each call returns one batch, and an empty one at the end.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return children;
    children.push(...batch);
  }
}

async function filesUnder(folder: FileSystemDirectoryEntry, path = ""): Promise<[path: string, file: File][]> {
  const children = (await childrenOf(folder)).filter(({ name }) => !isToolState(name));
  // The order in which the server reads a folder of its own.
  children.sort((a, b) => Number(a.isDirectory) - Number(b.isDirectory) || (a.name < b.name ? -1 : 1));
  const found = children.map(async (child): ReturnType<typeof filesUnder> => {
    if (child.isDirectory) return filesUnder(child as FileSystemDirectoryEntry, `${path}${child.name}/`);
    const file = await new Promise<File>((resolve, reject) => (child as FileSystemFileEntry).file(resolve, reject));
    return [[path + child.name, file]];
  });
  return (await Promise.all(found)).flat();
}

/** The files of a drop. A folder becomes one archive, so that it is read as one. It must be called while the event is being handled. */
export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const found = [...items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    if (!entry?.isDirectory) return item.getAsFile() ?? [];
    return tarOf(entry.name, await filesUnder(entry as FileSystemDirectoryEntry));
  });
  return (await Promise.all(found)).flat();
}
