import { CornerDownRight } from "lucide-react";
import type { ReactNode } from "react";
import { buttonStyle } from "@/components/ui/button";
import { LongText } from "@/components/ui/long-text";
import { Panel } from "@/components/ui/panel";

const DEEPEST_INDENT = 6;

export function ErrorChain({ chain }: { chain: string[] }): ReactNode {
  // A single link is the summary, which is already at the top of the page.
  if (chain.length < 2) return null;
  const rawLink = (
    <a href="#evidence" className={buttonStyle({ small: true, variant: "ghost" })}>
      Raw text
    </a>
  );
  return (
    <Panel title="Error chain" note="unwrapped, the root last" actions={rawLink}>
      <ol className="grid gap-1 px-4 py-3 font-mono text-xs text-soft">
        {chain.map((link, depth) => (
          <li
            key={depth}
            style={{ paddingLeft: `${Math.min(DEEPEST_INDENT, Math.max(0, depth - 1))}rem` }}
            className="flex gap-1 last:font-medium last:text-danger"
          >
            {depth > 0 && <CornerDownRight className="mt-0.5 size-3 text-muted" />}
            <span className="min-w-0 whitespace-pre-wrap wrap-anywhere">
              <LongText text={link} />
            </span>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
