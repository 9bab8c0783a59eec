import clsx from "clsx";
import type { ReactNode } from "react";
import { LongText } from "@/components/ui/long-text";
import type { AttemptLine, ComparedLine } from "@/lib/model/api/attempts";
import { formatElapsed } from "./format";

const LIST = "divide-y overflow-hidden rounded-md border font-mono text-xs wrap-anywhere";

/** A field that `other` has with another value shows both. */
function Words({ line, other }: { line: AttemptLine; other?: AttemptLine }): ReactNode {
  const { level, message, error, fields } = line;
  return (
    <div className="min-w-0 flex-1">
      <p className={clsx((level === "error" || level === "fatal") && "text-danger")}>
        <LongText text={error ? `${message}: ${error}` : message} />
      </p>
      <p className="flex flex-wrap gap-x-3 text-soft">
        {Object.entries(fields).map(([name, value]) => {
          const good = other?.fields[name];
          const differs = other !== undefined && good !== value;
          return (
            <span key={name} className={clsx(differs && "font-semibold text-ink")}>
              {`${name}=${value}${differs ? ` (good: ${good ?? "unset"})` : ""}`}
            </span>
          );
        })}
      </p>
    </div>
  );
}

export function AttemptLines({ lines }: { lines: AttemptLine[] }): ReactNode {
  const start = Date.parse(lines[0]?.time ?? "");
  return (
    <ol aria-label="Lines" className={LIST}>
      {lines.map((line, index) => (
        <li key={index} className="flex gap-3 px-3 py-1.5">
          <span className="w-14 shrink-0 text-right text-muted">+{formatElapsed(Date.parse(line.time) - start)}</span>
          <Words line={line} />
        </li>
      ))}
    </ol>
  );
}

export function ComparedLines({ lines }: { lines: ComparedLine[] }): ReactNode {
  return (
    <ol aria-label="Comparison" className={LIST}>
      {lines.map(({ failing, good }, index) => {
        const line = failing ?? good;
        const [side, wash] = !good ? ["Failed", "bg-danger-wash"] : !failing ? ["Good", "bg-good-wash"] : ["Both"];
        return (
          <li key={index} className={clsx("flex gap-3 px-3 py-1.5", wash)}>
            <span className="w-14 shrink-0 font-sans font-medium text-soft">{side}</span>
            {line && <Words line={line} other={failing && good} />}
          </li>
        );
      })}
    </ol>
  );
}
