import type { ReactNode } from "react";

/** Plain text, with `backticks` set as code. Nothing else is markup, since it can quote a log. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split(/`([^`\n]+)`/).map((part, index) =>
    index % 2 ? (
      <code key={index} className="rounded bg-ink/6 px-1 py-px text-[0.92em]">
        {part}
      </code>
    ) : (
      part
    ),
  );
}
