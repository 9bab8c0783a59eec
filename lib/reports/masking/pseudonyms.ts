export type NameKind =
  | "cluster"
  | "context"
  | "namespace"
  | "name"
  | "pod"
  | "account"
  | "user"
  | "project"
  | "host"
  | "address"
  | "email"
  | "id";

/** Kubernetes' own words. They identify nobody, and a report without them could not be read. */
const COMMON_WORDS = new Set(
  `default kube-system kube-public kube-node-lease kubernetes kubectl kubelet kube-apiserver kube-controller-manager
  kube-scheduler system cluster controller manager operator webhook namespace name status spec metadata api apis
  localhost 127.0.0.1 0.0.0.0 ::1 :: true false null nil none unknown files a the is not to of in`.split(/\s+/),
);

const POD_SECURITY_LEVEL = /^(?:restricted|baseline|privileged):(?:latest|v1\.\d+)$/;

/** Shorter names are too often other words when their case changes. */
const SHORTEST_IN_ANY_CASE = 5;
/** Not after a letter or digit, unless that ends an escape such as `\n`, `\u003c` or `%2F`. */
const START = String.raw`(?<=^|[^a-z0-9]|\\[nrt]|\\u[0-9a-f]{4}|%[0-9a-f]{2})`;
const END = "(?![a-z0-9])";

function keyOf(name: string): string {
  return name.length < SHORTEST_IN_ANY_CASE ? name : name.toLowerCase();
}

/** Gives each name one stand-in. They are numbered in order of appearance, so that none can be reversed by guessing. */
export class Pseudonyms {
  private readonly byName = new Map<string, string>();
  private readonly issued = new Map<NameKind, number>();

  learn(kind: NameKind, name: string | null | undefined): void {
    if (
      !name ||
      COMMON_WORDS.has(name) ||
      POD_SECURITY_LEVEL.test(name) ||
      !/[\p{L}\p{N}]/u.test(name) ||
      this.byName.has(keyOf(name))
    )
      return;
    const number = (this.issued.get(kind) ?? 0) + 1;
    this.issued.set(kind, number);
    const suffix = kind === "host" ? ".example" : kind === "email" ? "@masked.example" : "";
    this.byName.set(keyOf(name), `${kind}-${number}${suffix}`);
  }

  /** Replaces what has been learned so far: in one pass, longest first, and inside longer names too. */
  replacer(): (text: string) => string {
    if (this.byName.size === 0) return (text) => text;
    const names = [...this.byName.keys()]
      .sort((a, b) => b.length - a.length)
      .map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    const pattern = new RegExp(`${START}(?:${names.join("|")})${END}`, "gi");
    return (text) => text.replace(pattern, (name) => this.byName.get(keyOf(name)) ?? name);
  }
}
