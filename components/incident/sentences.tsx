import type { ReactNode } from "react";
import { Time } from "@/components/time/time";
import { Prose } from "@/components/ui/prose";
import { splitAtTimes } from "./sentence-parts";

/** The diagnosis's own wording, with its times on the viewer's clock like every other on the page. */
export function Sentences({ text }: { text: string }): ReactNode {
  return splitAtTimes(text).map((part, index) =>
    index % 2 ? <Time key={index} at={part} /> : <Prose key={index} text={part} />,
  );
}
