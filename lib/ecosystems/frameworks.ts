/** The libraries that controllers are built on. They have no kinds of their own, and speak in any controller's log. */
import { NAME, NAMESPACE } from "@/lib/kube/names";
import type { LogHabits } from "./ecosystem";

const KIND = String.raw`(?<kind>[A-Z]\w{1,62})`;

const controllerRuntime: LogHabits = {
  // All but the error are logged only from verbosity 5.
  attempts: [
    { wording: /reconciler error/, is: "failed", example: "Reconciler error" },
    { wording: /reconcile successful/, is: "succeeded", example: "Reconcile successful" },
    {
      wording: /reconcile done, requeueing(?: after (?<wait>[\d.hmsµn]+))?/,
      is: "requeued",
      example: "Reconcile done, requeueing after 1m30s",
    },
  ],
  routine: [
    {
      // The manager gives up its lease as it stops. If an error made it stop, it logs that one too.
      wording: /error received after stop sequence was engaged/,
      is: "harmless",
      example: "error received after stop sequence was engaged: leader election lost",
    },
  ],
};

const operatorSdk: LogHabits = {
  routine: [
    {
      // It looks for Prometheus at every start.
      wording: /no servicemonitor registered with the api/,
      is: "notice",
      example: "Could not create ServiceMonitor object: no ServiceMonitor registered with the API",
    },
  ],
};

const javaOperatorSdk: LogHabits = {
  routine: [
    {
      // It then makes one.
      wording: /configuration for reconciler \S+ was not found/,
      is: "notice",
      example: "Configuration for reconciler 'sitereconciler' was not found. Known reconcilers: None.",
    },
  ],
  notations: [
    {
      hint: "ResourceID{",
      pattern: /ResourceID\{name='(?<name>[^']{1,253})', namespace='(?:null|(?<namespace>[^']{0,63}))'/,
    },
  ],
};

const kubeRs: LogHabits = {
  // Displayed, and in debug form.
  notations: [
    {
      hint: "object",
      pattern: new RegExp(
        String.raw`object(?:\.ref=| )${KIND}\.v\w{1,20}\.(?<group>[a-z0-9.-]{0,253})/(?<dotted>[a-z0-9.-]{1,320})`,
      ),
    },
    {
      hint: "ObjectRef {",
      pattern: new RegExp(
        String.raw`ObjectRef \{ (?:dyntype: [^}]{0,400}?kind: "${KIND}"[^}]{0,100}\}, |dyntype: \(\), |kind: "\w{1,63}", )?name: "(?<name>${NAME})", namespace: (?:Some\("(?<namespace>${NAMESPACE})")?`,
      ),
    },
  ],
};

const kopf: LogHabits = {
  // The start is logged only with --verbose.
  attempts: [
    {
      hint: "Handler '",
      wording: /handler '[^']{1,200}' is invoked/,
      is: "start",
      example: "Handler 'fire' is invoked.",
    },
    {
      hint: "Handler '",
      wording: /handler '[^']{1,200}' succeeded/,
      is: "succeeded",
      example: "Handler 'fire' succeeded.",
    },
    {
      hint: "Handler '",
      wording: /handler '[^']{1,200}' failed(?: with an exception and will try again in (?<wait>[\d.]+) seconds)?/,
      is: "failed",
      example: "Handler 'fire' failed with an exception and will try again in 60 seconds: 'glaze'",
    },
  ],
  routine: [
    {
      // The dump has the handlers' progress, with the errors that they have logged already.
      wording: /^patching failed with inconsistencies: .{0,200}\bkopf\b/,
      is: "harmless",
      example: "Patching failed with inconsistencies: (('remove', ('status', 'kopf'), {'progress': {}}, None),)",
    },
  ],
};

const knative: LogHabits = {
  keys: { attempt: "knative.dev/traceid", kind: "knative.dev/kind" },
  objectFrom(text) {
    const [, namespace, name] = /^(?:([a-z\d-]{0,63})\/)?([\w.:-]{1,253})$/.exec(text("knative.dev/key") ?? "") ?? [];
    if (!name) return undefined;
    const [, group, kind] = /^(?:(.*)\.)?([A-Z]\w*)$/.exec(text("knative.dev/kind")?.slice(0, 300) ?? "") ?? [];
    return { name, namespace, kind, group };
  },
};

const grpc: LogHabits = {
  routine: [
    {
      // Whenever either side closes a connection.
      wording: /loopywriter(?:\.run returning| exiting with error)/,
      is: "notice",
      example: 'transport: loopyWriter.run returning. connection error: desc = "transport is closing"',
    },
  ],
};

export const FRAMEWORKS: LogHabits[] = [controllerRuntime, operatorSdk, javaOperatorSdk, kubeRs, kopf, knative, grpc];
