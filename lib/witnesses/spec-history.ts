import type { KubeObject } from "@/lib/model/cluster";
import type { Intake } from "@/lib/model/intake";
import type { FieldChange } from "@/lib/model/mark";
import { digest } from "./identity";
import { LimitNotice } from "./limits";
import { diffSpecs } from "./spec-diff";

const MAX_SPEC_LENGTH = 64 * 1024;
const HOLDS_SECRETS = /secret|credential|password|token/i;

/** Each object's last spec, to compare the next with. Past its budget it keeps a digest, which shows only that it changed. */
export class SpecHistory {
  private readonly specs = new Map<string, string | { digest: string }>();
  private readonly notice: LimitNotice;
  private size = 0;

  constructor(
    intake: Intake,
    private readonly budget: number,
  ) {
    this.notice = new LimitNotice(intake, "kept specs");
  }

  /** Keeps this spec. When it differs from the last, returns how, which is an empty list if the last was not kept. */
  record(uid: string, object: KubeObject): FieldChange[] | undefined {
    const json = JSON.stringify(object.spec ?? {});
    const last = this.specs.get(uid);
    if (last === json || (typeof last === "object" && last.digest === digest(json))) return undefined;
    this.forget(uid);
    this.keep(uid, json);
    if (last === undefined) return undefined;
    if (typeof last !== "string") return [];
    return diffSpecs(JSON.parse(last), object.spec ?? {}, { hideValues: HOLDS_SECRETS.test(object.kind) });
  }

  forget(uid: string): void {
    const spec = this.specs.get(uid);
    if (typeof spec === "string") this.size -= spec.length;
    this.specs.delete(uid);
    if (this.size < this.budget / 2) this.notice.clear();
  }

  private keep(uid: string, json: string): void {
    if (json.length > MAX_SPEC_LENGTH) {
      this.specs.set(uid, { digest: digest(json) });
    } else if (this.size + json.length > this.budget) {
      this.specs.set(uid, { digest: digest(json) });
      this.notice.show(
        "The memory for comparing specs is full, so some spec changes are shown without their fields; name fewer namespaces with -n.",
      );
    } else {
      this.specs.set(uid, json);
      this.size += json.length;
    }
  }
}
