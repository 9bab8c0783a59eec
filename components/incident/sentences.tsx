import { Fragment, type ReactNode } from "react";
import { Time } from "@/components/time/time";
import { Prose } from "@/components/ui/prose";

/** A time between spaces, so that one inside a command or a name is left alone. */
const UTC_TIME = /(?<=\s)(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z)(?=[.,;]?(?:\s|$))/;

/** The diagnosis's own wording, with its times on the viewer's clock like every other on the page. */
export function Sentences({ text }: { text: string }): ReactNode {
  return text
    .split(UTC_TIME)
    .map((part, index) => (
      <Fragment key={index}>{index % 2 && Date.parse(part) ? <Time at={part} /> : <Prose text={part} />}</Fragment>
    ));
}
