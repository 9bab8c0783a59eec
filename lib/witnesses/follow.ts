import type { ApiResource, KubeObject, Watch } from "@/lib/model/cluster";

export interface Follower {
  /** `live` is false during the first list. */
  upsert(object: KubeObject, live: boolean): void;
  remove?(object: KubeObject): void;
}

/** Watches a kind, and resolves when its first list is in, or was refused, or the signal aborts. */
export function follow(
  watch: Watch,
  resource: ApiResource,
  follower: Follower,
  options: Parameters<Watch>[2],
): Promise<void> {
  const { signal } = options;
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    let live = false;
    const synced = (): void => {
      live = true;
      signal.removeEventListener("abort", synced);
      resolve();
    };
    signal.addEventListener("abort", synced);
    watch(
      resource,
      { upsert: (object) => follower.upsert(object, live), remove: (object) => follower.remove?.(object), synced },
      options,
    );
  });
}
