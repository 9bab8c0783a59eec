import type { Access } from "@/lib/model/access";
import { RequestError } from "@/lib/model/errors";
import { filterAsync } from "@/lib/queries/viewer-store";
import type { Services } from "./route";

const SOME_PROBLEM = "Retrace has a problem, so what you see may be incomplete; its administrators see the details.";

/** The services as one viewer may use them. A problem's text can name any namespace, host or file. */
export function servicesFor(access: Access, services: Services): Services {
  if (!access.viewer) return services;
  const readEvents: Services["readEvents"] = async (scope, after) => {
    const events = await services.readEvents(scope, after);
    const lines = await filterAsync(events.lines, ({ object }) =>
      access.canRead(scope, { kind: "Event", namespace: object?.namespace }),
    );
    return { ...events, lines };
  };
  if (access.isAdmin) return { ...services, readEvents };

  const refuse = async (): Promise<never> => {
    throw new RequestError(
      "forbidden",
      "Files and the demo belong to no cluster, so only Retrace's administrators (--admin-user, --admin-group) manage them. `retrace open FILE` shows a file on your own machine.",
    );
  };
  return {
    ...services,
    readEvents,
    problems: () => (services.problems().length > 0 ? [SOME_PROBLEM] : []),
    collection: () => {
      const { unreached, sharesStore } = services.collection();
      const worded = unreached.map((context) => ({ ...context, problem: context.problem && SOME_PROBLEM }));
      return { unreached: worded, sharesStore };
    },
    importProgress: () => null,
    importUpload: refuse,
    removeImport: refuse,
    loadDemo: refuse,
    removeScope: refuse,
  };
}
