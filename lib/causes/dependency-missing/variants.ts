import { namesOf } from "@/lib/diagnosis/advice/inspect";
import { get } from "@/lib/diagnosis/advice/kubectl";
import { ecosystemOfKind } from "@/lib/ecosystems";
import { LOG_HABITS } from "@/lib/ecosystems/logs";
import type { Ref } from "@/lib/model/ref";
import type { ErrorText } from "@/lib/rules/error-text";
import { isClusterScoped, kindFor, wellKnownKind } from "@/lib/rules/facts/kinds";
import { absentTarget, targetFacts } from "@/lib/rules/facts/target";
import { affected, controller, culpritName, forAffected, quoted } from "@/lib/rules/phrases";
import { mentions, type SignTest, unless } from "@/lib/rules/rule";
import { capture } from "@/lib/rules/text/patterns";
import type { Variant } from "../cause";
import { fixFromText } from "../fix";

const BLOG = { kind: "Site", namespace: "shop", name: "blog" };

const isReadElsewhere: SignTest = (errorText) => {
  const { text, object } = errorText;
  const absent = object?.namespace && /secrets? /i.test(text) ? absentTarget(errorText) : undefined;
  if (!object || !absent || absent.namespace || kindFor(absent.type) !== "Secret") return false;
  return (
    /\bCluster(?:[A-Z]\w*)?(?:Issuer|Store|Identity|Config)\b/.test(text) ||
    ecosystemOfKind(object)?.readsSecretsElsewhere?.test(object.kind ?? "") === true
  );
};

const NAMED_AFTER =
  /\b([A-Za-z]{3,63}) (?:not found|does not exist): "?(?:([a-z\d-]{1,63})\/)?([a-z\d][a-z\d.-]{0,252})"?$/;

/** An absent object that is not written before the verdict, as the API server writes it. */
function namedOtherwise(errorText: ErrorText): (Ref & { kind: string }) | undefined {
  const { text, object } = errorText;
  if (!object || absentTarget(errorText)) return undefined;
  const [, type = "", namespace = object.namespace, name] = NAMED_AFTER.exec(text) ?? [];
  const kind = wellKnownKind(type);
  if (kind && name) return { kind, namespace: isClusterScoped(kind) ? undefined : namespace, name };
  return LOG_HABITS.map((habits) => habits.absentFrom?.(text, object)).find(Boolean);
}

export const variants: Variant[] = [
  {
    name: "image",
    title: "The image is missing",
    explanation:
      "The node could not get this container image, so the pod cannot start. Its name or tag may be wrong, it may not have been pushed yet, or it may have no build for the node's architecture. Some registries also say this of a private image.",
    examples: ['Failed to pull image "registry.example.com/shop/web:v9": manifest unknown'],
  },

  {
    name: "first-consumer",
    title: "A claim waits for a pod to use it",
    explanation:
      "Its class has volumeBindingMode: WaitForFirstConsumer, so the claim stays Pending until a pod that mounts it is scheduled. Whatever waits for it to be bound first waits for ever.",
    signs: { stated: [/waiting for first consumer/, /(mode|phase|status|reason):? "?waitforfirstconsumer/] },
    headline: (incident) => `A claim${forAffected(incident)} is not bound until a pod uses it`,
    advise: (found) => [
      fixFromText(found, {
        title: "Create the pod that mounts the claim, or do not wait for the claim",
        detail:
          "A longer timeout cannot help. If such a pod exists, find out why it is not scheduled. If the claim is for later, as a CronJob's is, leave it out of the wait, or give it a class that binds immediately.",
      }),
    ],
    examples: [
      "timed out waiting for claim data: waiting for first consumer to be created before binding",
      "context deadline exceeded: claim data is Pending with volumeBindingMode WaitForFirstConsumer",
    ],
  },

  {
    name: "decryption-key",
    title: "The key to decrypt with is missing",
    explanation: "The content is encrypted, and the controller has none of the keys that it was encrypted for.",
    signs: {
      stated: unless(
        mentions(/accessdenied|not authorized|permission \S+ denied|" not found/),
        /(get|getting) (the )?(sops )?data key/,
        /no (master )?key (could|was able to) decrypt|no identity matched any of the recipients/,
      ),
    },
    describe: () => ({ culprit: null, template: "no key can decrypt it" }),
    headline: (incident) => `${controller(incident)} has no key that can decrypt the content${forAffected(incident)}`,
    advise: (found) => [
      fixFromText(found, {
        title: "Give the controller the key to decrypt with, or encrypt again for the one that it has",
        detail:
          "Compare the recipient or certificate that the content was encrypted for with the controller's private key, and check that the object refers to that key's Secret. Do not replace an existing key: what was encrypted for it could not be read again.",
      }),
    ],
    examples: [
      "decryption failed for 'db-login': cannot get sops data key: open /.config/sops/age/keys.txt: no such file or directory",
      "Failed to unseal: no key could decrypt secret (password)",
    ],
  },
  {
    name: "elsewhere",
    title: "A Secret is missing, perhaps in another namespace",
    explanation:
      "The Secret is named by a cluster-wide object, such as an issuer or a store. It is then read from a namespace that this object or the controller decides, which the error does not name.",
    when: isReadElsewhere,
    regroups: true,
    describe: (failure) => ({
      facts: { targetNamespace: undefined },
      culprit: { type: "Secret", name: absentTarget(failure)?.name ?? "" },
    }),
    headline: (incident) =>
      `Secret ${culpritName(incident)} is not found${forAffected(incident)}, in a namespace that the error does not name`,
    advise: (found) => [
      fixFromText(found, {
        title: `Create Secret ${found.record.culprit?.name} in the namespace where the controller looks for it`,
        detail:
          "That need not be the failing object's. What a cluster-wide object refers to is read from the namespace in its reference, or else from the controller's own. The command shows where one of that name is.",
        commands: [get({ kind: "Secret", name: found.record.culprit?.name ?? "" })],
      }),
    ],
    examples: [
      {
        text: 'getting the DNS account: secret "dns-login" not found',
        object: { group: "acme.cert-manager.io", kind: "Challenge", namespace: "shop", name: "web-1" },
      },
      { text: 'could not get a client for ClusterSecretStore "vault": secrets "vault-login" not found', object: BLOG },
    ],
  },
  {
    name: "named",
    title: "An object that it refers to does not exist",
    explanation: "The error names another object, which is absent. Create it, or correct the name in the reference.",
    when: (errorText) => namedOtherwise(errorText) !== undefined,
    regroups: true,
    describe(failure) {
      const absent = namedOtherwise(failure);
      if (!absent) return {};
      const { kind: type, group, namespace, name } = absent;
      return { facts: targetFacts({ type, group, namespace, name }), culprit: { type, namespace, name } };
    },
    examples: [
      { text: "building the route: service not found: shop/cart", object: BLOG },
      { text: 'middleware "shop-staff@kubernetescrd" does not exist', object: { ...BLOG, kind: "IngressRoute" } },
    ],
  },
  {
    name: "default-class",
    title: "No class is the default",
    explanation: "The object names no class, which means the cluster's default one, and no class is marked as that.",
    when: mentions(/\b(?:no|find(?: a| the)?) default (?:\w+ ?){0,2}class|no storage class is set/),
    headline: (incident) => `The cluster has no default class${forAffected(incident)}: ${quoted(incident)}`,
    advise: (found) => [
      fixFromText(found, {
        title: `Name a class in ${namesOf(found.subjects)}, or mark one as the default`,
        detail:
          "A class becomes the default by its is-default-class annotation, and then serves every object in the cluster that names none. A class for snapshots must have the volume's own driver.",
      }),
    ],
    examples: [
      "cannot find default snapshot class",
      "no persistent volumes available for this claim and no storage class is set",
    ],
  },
  {
    name: "subnets",
    title: "No subnet is marked for it",
    explanation:
      "The controller finds its subnets and security groups by their tags, and none has the tags that it looks for.",
    when: mentions(
      /(?:resolve at least one|auto-discover|find any suitable) subnet|no (?:subnets|security groups) (?:found|matched|exist)/,
    ),
    headline: (incident) =>
      `${controller(incident)} finds no subnet or security group with the tags that it needs${forAffected(incident)}`,
    advise: (found) => [
      fixFromText(found, {
        title: "Tag the subnets for discovery, or name them in the object",
        detail:
          "Compare their tags with the selector, in the cluster's own network. A public load balancer looks for kubernetes.io/role/elb, and an internal one for kubernetes.io/role/internal-elb.",
      }),
    ],
    examples: ["couldn't auto-discover subnets: unable to resolve at least one subnet"],
  },

  {
    name: "program",
    title: "A program or a plugin is not installed",
    explanation:
      "The work is handed to another program, such as a mount helper, a driver or a plugin, and that is not installed where the work runs. No object in the cluster is missing.",
    signs: {
      stated: [
        /(need a \S{1,40} helper program|unknown filesystem type)/,
        /(unable to|could not|cannot|failed to) (locate|find) (\w+ )?plugin/,
        /cni (config uninitialized|plugin not initialized)|no cni configuration file/,
      ],
    },
    when: mentions(/executable file not found|command not found|no volume plugin matched|registered csi drivers/),
    headline: (incident) => `A program or a plugin is not installed${forAffected(incident)}: ${quoted(incident)}`,
    advise: (found) => [
      fixFromText(
        found,
        /mount|volume|csi|network/i.test(found.record.chain.join(" "))
          ? {
              title: "Install the driver or helper on the node",
              detail:
                "It is needed on every node that the pod may run on. A driver or a network plugin runs there as a DaemonSet, so check that its pod is ready on that node. A file system needs its package, such as nfs-common or xfsprogs.",
            }
          : {
              title: "Add the program or plugin to the controller's pod",
              detail:
                "Plugins usually come from an init container or a sidecar, under exactly the name in the error. Otherwise use an image that has the program.",
            },
      ),
    ],
    examples: [
      'running the export: exec: "pg_dump": executable file not found in $PATH',
      "rpc error: code = Internal desc = mount failed: bad option; you might need a /sbin/mount.<type> helper program",
      "opening the store: unable to locate storage plugin named example.com/s3",
      "container runtime network not ready: cni plugin not initialized",
    ],
  },
  {
    name: "source",
    title: "The source lacks that path or revision",
    explanation: "The repository was reached, and has no such directory, branch, tag or chart version.",
    when: mentions(
      /\bpath (?:\S+ )?(?:does not exist|not found)|couldn't find remote ref|reference not found|no chart (?:name|version) found|chart with version matching/,
    ),
    headline: (incident) => `The repository${forAffected(incident)} lacks what is asked of it: ${quoted(incident)}`,
    advise: (found) => [
      fixFromText(found, {
        title: `Correct the path, revision or version in ${namesOf(found.subjects)}`,
        detail:
          "A path starts at the repository's root, with forward slashes, and must exist at the revision that is followed. If it was pushed only just now, have the source fetched again.",
      }),
    ],
    examples: [
      "generating the manifests: apps/web: app path does not exist",
      "no chart version found for web-9.0.0",
      "invalid chart reference: no 'web' chart with version matching '9.x' found",
    ],
  },
  {
    name: "file",
    title: "A file is missing",
    explanation:
      "The program opens a path that its container does not have. Usually a volume is not mounted there, or the Secret or ConfigMap behind it has no key of that name.",
    when: (errorText, { start }) =>
      errorText.lower.startsWith("no such file or directory", start) && /\b(?:open|stat|read) \//.test(errorText.lower),
    headline: (incident) =>
      `${controller(incident)} finds no file at ${capture(incident.chain.join(": "), /\b(?:open|stat|read) (\/[^\s:]{1,200})/) ?? "a path that it needs"}`,
    advise: (found) => [
      fixFromText(found, {
        title: "Put the file at that path, or correct the path",
        detail:
          "Compare it with the pod's volume mounts, and with the keys of the Secret or ConfigMap that is mounted there. Under a temporary or cache directory it is a file of the fetched source, so look in the repository.",
      }),
    ],
    examples: ["starting the webhook server: open /tmp/serving-certs/tls.crt: no such file or directory"],
  },
  {
    name: "unread",
    title: "Something it refers to cannot be read",
    explanation:
      "The controller could not get another object, and dropped the reason. Most often that object does not exist.",
    signs: {
      faint: [
        /(cannot|could not|unable to|failed to) (get|retrieve|fetch) (the )?(claim|pvc|secret|configmap|\w+ ?class) (from|for|of) [\w ]{1,40}$/,
      ],
    },
    headline: (incident) => `Something that ${affected(incident)} refers to cannot be read: ${quoted(incident)}`,
    examples: ["failed to update the snapshot: cannot get claim from snapshot"],
  },
];
