import type { Origin } from "./entry";
import type { IncidentRecord } from "./incident";
import type { ObjectClass, Ref } from "./ref";

export interface Viewer {
  name: string;
  groups: string[];
}

/** What one viewer may see. Every query takes one, and an answer that cannot be had is "no". */
export interface Access {
  /** Null where nobody signs in, and everything is visible. */
  readonly viewer: Viewer | null;
  /** May manage and see imported files, and read the server's own problems. It gives no rights in any cluster. */
  readonly isAdmin: boolean;
  /** Whether the scope's name and health may be shown. */
  knowsOf(scope: string): boolean;
  /** The very same record when all of it is visible; a copy without the hidden resources and their text; or null. */
  narrow(incident: IncidentRecord): Promise<IncidentRecord | null>;
  /** What `narrow` leaves of all the incidents of one scope, in their order. */
  narrowAll(scope: string, incidents: readonly IncidentRecord[]): Promise<readonly IncidentRecord[]>;
  canRead(scope: string, objects: Ref | ObjectClass): Promise<boolean>;
  canReadLogs(scope: string, origin: Origin): Promise<boolean>;
}

/** Whether some of its failures name no object. No resource vouches for those, so they take access to the log itself. */
export function hasUnattributed({ resources, resourcesCapped, streak }: IncidentRecord): boolean {
  return resources.length === 0 || resourcesCapped === true || streak.count > 0 || streak.since !== null;
}

export const FULL_ACCESS: Access = {
  viewer: null,
  isAdmin: true,
  knowsOf: () => true,
  narrow: async (incident) => incident,
  narrowAll: async (_, incidents) => incidents,
  canRead: async () => true,
  canReadLogs: async () => true,
};
