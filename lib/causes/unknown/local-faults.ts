import { controller, forAffected, quoted } from "@/lib/rules/phrases";
import { mentions } from "@/lib/rules/rule";
import type { Variant } from "../cause";
import { fixFromText } from "../fix";

/** It is no bug in the program, even where that panics over it. */
export const fileAccess: Omit<Variant, "examples"> = {
  name: "file-access",
  title: "The container may not use a file or a port",
  explanation:
    "The operating system refused the process, for the user that it runs as or because the file system is read-only. RBAC has no part in it.",
  when: mentions(
    /(?:\/[\w.-]+["']?:?|bind:|\bpanic:(?:[^:]{1,200}:){0,3}|errno 13\]|eacces:) (?:permission denied|operation not permitted)|read-only file system/,
  ),
  headline: (incident) => `The operating system refuses ${controller(incident)}: ${quoted(incident)}`,
  advise: (found) => [
    fixFromText(found, {
      title: "Let the container's user have that path or port",
      detail:
        "For a volume, set the pod's securityContext.fsGroup, or run as the user who owns the files. With a read-only root, mount an emptyDir at the path. For a port below 1024, use a higher one. None of them needs root or a privileged container.",
    }),
  ],
};

export const architecture: Omit<Variant, "examples"> = {
  name: "architecture",
  title: "The program is built for another processor",
  explanation: "The node cannot run the file: the image is for another architecture, or a script lacks its first line.",
  when: mentions(/exec format error/),
  headline: (incident) => `A program${forAffected(incident)} cannot run on its node: ${quoted(incident)}`,
  advise: (found) => [
    fixFromText(found, {
      title: "Use an image for the node's architecture",
      detail:
        "Build it for that platform too, or keep the pod to fitting nodes with the label kubernetes.io/arch. If the file is a script, it needs a first line that starts with #!.",
    }),
  ],
};
