import clsx from "clsx";
import type { ReactNode } from "react";
import { CopyButton } from "./copy-button";

interface CodeBlockProps {
  /** What this is, in lower case: it names the block and its copy button. */
  subject: string;
  text: string;
  /** Replaces the caption. */
  heading?: ReactNode;
  actions?: ReactNode;
  tall?: boolean;
  /** A marked-up rendering of `text`. */
  children?: ReactNode;
}

export function CodeBlock({ subject, text, heading, actions, tall, children }: CodeBlockProps): ReactNode {
  return (
    <div className="min-w-0 rounded-md border bg-inset">
      <div className="flex flex-wrap items-center justify-end gap-x-1 border-b py-0.5 pr-0.5 pl-3 font-sans">
        <div className={clsx("caption mr-auto", !heading && "first-letter:uppercase")}>{heading ?? subject}</div>
        {actions}
        <CopyButton small variant="ghost" text={text} label="Copy" aria-label={`Copy ${subject}`} />
      </div>
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard
        tabIndex={0}
        className={clsx(
          "relative overflow-y-auto px-3 py-2 text-xs whitespace-pre-wrap -outline-offset-2 break-all",
          tall ? "max-h-96" : "max-h-45",
        )}
      >
        <code>{children ?? text}</code>
      </pre>
    </div>
  );
}
