import { useServerStatus } from "@/components/api/hooks";
import { pinTimes } from "@/components/time/range";

/** Makes a link for a colleague: on the public address if there is one, with absolute times. The default is this view. */
export function useShareableLink(): (path?: string) => string {
  const publicUrl = useServerStatus()?.publicUrl;
  return (path = location.pathname + location.search) =>
    pinTimes(new URL((publicUrl ?? location.origin).replace(/\/$/, "") + path), Date.now()).href;
}
