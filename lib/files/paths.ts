import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Origin } from "@/lib/model/entry";
import { workloadOf } from "@/lib/model/ref";
import { isToolState } from "@/lib/model/tool-state";

const POD_LOGS = [
  // must-gather
  /namespaces\/(?<namespace>[^/]+)\/pods\/(?<pod>[^/]+)\/(?<container>[^/]+)\/[^/]+\/logs\/(?:rotated\/)?[^/]+$/,
  // A troubleshoot.sh support bundle
  /cluster-resources\/pods\/logs\/(?<namespace>[^/]+)\/(?<pod>[^/]+)\/(?<container>[^/]+?)(?:-previous)?\.log$/,
  // kubectl cluster-info dump --output-directory
  /(?:^|\/)(?<namespace>[a-z0-9-]+)\/(?<pod>[a-z0-9.-]+)\/logs\.txt$/,
  // A node's /var/log/pods and /var/log/containers
  /(?:^|\/)(?<namespace>[a-z0-9-]+)_(?<pod>[a-z0-9.-]+)_[0-9a-f-]{32,36}\/(?<container>[^/]+)\/\d+\.log[^/]*$/,
  /(?:^|\/)(?<pod>[a-z0-9.-]+)_(?<namespace>[a-z0-9-]+)_(?<container>[a-z0-9-]+)-[0-9a-f]{64}\.log$/,
];

/** The container whose log this is, where a dump's layout says. */
export function originFromPath(path: string): Origin | undefined {
  const end = path.slice(-1000).replaceAll("\\", "/");
  for (const layout of POD_LOGS) {
    const groups = layout.exec(end)?.groups;
    if (groups?.pod) return { ...groups, workload: workloadOf(groups.pod) };
  }
  return undefined;
}

/** must-gather and support bundles keep the run before a restart in a file of its own. */
export function isPreviousLog(path: string): boolean {
  return /[-/\\]previous(?:\.insecure)?\.log$/.test(path);
}

/** The journal of a node's service, which a dump takes along with its pods' logs. */
export function isNodeLog(path: string): boolean {
  return /(?:^|[/\\])(?:host_service_logs|host-collectors)[/\\]/.test(path);
}

interface FoundFile {
  path: string;
  size: number;
  modified: number;
  /** The same for every link to the file. */
  realPath: string;
}

/** Each file once, under the path that names its pod if it has several. */
export function withoutLinks(files: FoundFile[]): FoundFile[] {
  const byRealPath = new Map<string, FoundFile>();
  for (const file of files) {
    const other = byRealPath.get(file.realPath);
    if (!other || (!originFromPath(other.path) && originFromPath(file.path))) byRealPath.set(file.realPath, file);
  }
  return [...byRealPath.values()];
}

/** The files under a folder, in a fixed order. A link to a folder that was entered before is not followed. */
export async function* filesUnder(
  folder: string,
  onUnreadable: (path: string, error: unknown) => void,
  entered = new Set<string>(),
): AsyncIterable<FoundFile> {
  entered.add(await realpath(folder));
  const children = await readdir(folder, { withFileTypes: true });
  // A dump's lists date the logs in the folders beside them, so they come first.
  children.sort((a, b) => Number(a.isDirectory()) - Number(b.isDirectory()) || (a.name < b.name ? -1 : 1));
  for (const child of children) {
    if (isToolState(child.name)) continue;
    const path = join(folder, child.name);
    try {
      const [stats, realPath] = [await stat(path), await realpath(path)];
      if (stats.isFile()) yield { path, size: stats.size, modified: stats.mtimeMs, realPath };
      else if (child.isDirectory() || (stats.isDirectory() && !entered.has(realPath))) {
        yield* filesUnder(path, onUnreadable, entered);
      }
    } catch (error) {
      onUnreadable(path, error);
    }
  }
}
