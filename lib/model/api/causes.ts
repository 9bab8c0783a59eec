import { z } from "zod";
import type { CauseInfo, Facts } from "../finding";
import { text } from "./common";
import { exactly } from "./exactly";

export const cause = exactly<CauseInfo>("Cause")(
  z.object({ id: text, title: text, explanation: text, notThis: text.optional(), examples: z.array(text) }),
);

export const facts = exactly<Facts>("Facts")(
  z
    .object({
      variant: text,
      targetKind: text,
      targetResource: text,
      targetGroup: text,
      targetNamespace: text,
      targetName: text,
      verb: text,
      holder: text,
      timeLeft: text,
      webhook: text,
      policy: text,
      binding: text,
      quota: text,
      requested: text,
      used: text,
      limit: text,
      field: text,
      key: text,
      manager: text,
      period: text,
      finalizer: text,
      apiVersion: text,
      endpoint: text,
      url: text,
      contentType: text,
      provider: text,
      service: text,
      account: text,
      action: text,
      principal: text,
      code: text,
      container: text.optional(),
      image: text.optional(),
      location: text,
      reason: text,
    })
    .partial(),
);
