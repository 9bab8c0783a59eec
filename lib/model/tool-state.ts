const TOOL_STATE = /(?:^|\/)(?:\.git|node_modules|__MACOSX|\.DS_Store|\._[^/]*)(?:\/|$)/;

/** What other programs keep for themselves in a folder or archive. */
export function isToolState(path: string): boolean {
  return TOOL_STATE.test(path.replaceAll("\\", "/"));
}
