import { readdir, readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { SOURCE_FILE } from "./mentions";

/** Other people's code, though it lies in the project. */
const FOREIGN_FOLDER = /^(?:\..+|node_modules|vendor|site-packages|__pycache__)$/;
const MAX_FOLDERS = 5000;

/** Paths are from the project's folder. */
export interface Project {
  files: string[];
  /** By the path of each Go module, which `-trimpath` leaves in place of its folder. */
  modules: Map<string, string>;
}

export function isOwnSource(path: string): boolean {
  return SOURCE_FILE.test(path) && !path.split("/").some((part) => FOREIGN_FOLDER.test(part));
}

/** Follows no link. In a folder that is too large, it lists what is nearest the top. */
export async function listProject(root: string): Promise<Project> {
  const project: Project = { files: [], modules: new Map() };
  const folders = [""];
  for (const folder of folders) {
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      const path = posix.join(folder, entry.name);
      if (entry.isDirectory() && !FOREIGN_FOLDER.test(entry.name) && folders.length < MAX_FOLDERS) folders.push(path);
      if (!entry.isFile()) continue;
      if (SOURCE_FILE.test(path)) project.files.push(path);
      if (entry.name !== "go.mod") continue;
      const name = /^module\s+"?([^\s"]+)/m.exec(await readFile(join(root, path), "utf8").catch(() => ""))?.[1];
      if (name) project.modules.set(name, folder);
    }
  }
  return project;
}
