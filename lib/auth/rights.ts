import type { Viewer } from "@/lib/model/access";
import { classKey, type ObjectClass } from "@/lib/model/ref";
import type { Action, Reviewer } from "./reviewer";

/** What one viewer may read in one scope. No namespace means all of them. */
export interface Rights {
  read(objects: ObjectClass): Promise<boolean>;
  readLogs(namespace: string | undefined): Promise<boolean>;
  readEverything(): Promise<boolean>;
}

function always(answer: boolean): Rights {
  const say = async (): Promise<boolean> => answer;
  return { read: say, readLogs: say, readEverything: say };
}

export const ALL_RIGHTS: Rights = always(true);
export const NO_RIGHTS: Rights = always(false);

/** Logs often name no kind, and a kind can outlive its definition. Whoever may list a namespace's pods works there. */
const STAND_IN = { group: "", plural: "pods", namespaced: true };

/** Asks about kinds and namespaces and never about names, widest first, so that few reviews answer for many incidents. */
export function rightsIn(reviewer: Reviewer, viewer: Viewer): Rights {
  const permits = reviewer.permits(viewer);
  const permitsIn = async (namespace: string | undefined, action: Action): Promise<boolean> =>
    (await permits(action)) || (Boolean(namespace) && permits({ ...action, namespace }));

  async function read({ group, kind, namespace }: ObjectClass): Promise<boolean> {
    const served = kind ? await reviewer.resolve({ group, kind }) : null;
    if (served === undefined) return false;
    const { plural: resource, ...api } = served ?? STAND_IN;
    // A Namespace is inside itself, for the API server too: that is how the role `view` lets its members get it.
    if (namespace && resource === "namespaces" && api.group === "")
      return permitsIn(namespace, { verb: "get", group: "", resource });
    return permitsIn(api.namespaced ? namespace : undefined, { verb: "list", group: api.group, resource });
  }

  const known = new Map<string, Promise<boolean>>();
  const once = (key: string, ask: () => Promise<boolean>): Promise<boolean> => {
    const answer = known.get(key) ?? ask();
    known.set(key, answer);
    return answer;
  };
  const readEverything = (): Promise<boolean> =>
    once("everything", async () => {
      const anything = { group: "*", resource: "*" };
      return (await permits({ verb: "list", ...anything })) && permits({ verb: "get", ...anything });
    });
  return {
    readEverything,
    read: (objects) => once(classKey(objects), async () => (await readEverything()) || read(objects)),
    readLogs: (namespace) =>
      once(`logs in ${namespace ?? ""}`, () =>
        permitsIn(namespace, { verb: "get", group: "", resource: "pods", subresource: "log" }),
      ),
  };
}
