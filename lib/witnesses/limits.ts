import type { Intake } from "@/lib/model/intake";

export const DEFAULT_LIMITS = {
  /** Objects whose conditions, owners and changes are followed. */
  objects: 100_000,
  /** All the specs that are kept for comparing, in characters of JSON. */
  specSize: 48 * 1024 * 1024,
  /** The keys of all ConfigMaps, of each of which a digest is kept. */
  configKeys: 50_000,
  /** With more custom kinds than this, a kind is watched only once it has an object. */
  eagerKinds: 100,
  customKinds: 250,
};

export type Limits = typeof DEFAULT_LIMITS;

/** Shows a cap on the sources page for as long as it hides something. */
export class LimitNotice {
  private shown: string | undefined;

  constructor(
    private readonly intake: Pick<Intake, "reportSource" | "removeSource">,
    private readonly name: string,
  ) {}

  private get id(): string {
    return `limit/${this.name.replaceAll(" ", "-")}`;
  }

  show(detail: string): void {
    if (detail === this.shown) return;
    this.shown = detail;
    this.intake.reportSource({ id: this.id, type: "limit", name: this.name, state: "capped", detail, gaps: [] });
  }

  clear(): void {
    if (this.shown !== undefined) this.intake.removeSource(this.id);
    this.shown = undefined;
  }
}
