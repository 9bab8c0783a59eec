import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { ResourceLink } from "@/components/incidents/resource-link";
import { Time } from "@/components/time/time";
import { CodeBlock } from "@/components/ui/code-block";
import { Notice } from "@/components/ui/notice";
import { Segmented } from "@/components/ui/segmented";
import { useUrlChoice } from "@/components/ui/url-state";
import type { ClusterLabel, Failure } from "@/lib/model/views";

const VIEWS = { raw: "Raw text", attempt: "Whole attempt", around: "Lines around" };

function RawText({ failure: { surroundings }, raw }: { failure: Failure; raw: string }): ReactNode {
  const [chosen, choose] = useUrlChoice("lines", VIEWS);
  const { attempt = [], before = [], after = [] } = surroundings ?? {};
  const options = {
    raw: VIEWS.raw,
    ...(attempt.length > 0 && { attempt: VIEWS.attempt }),
    ...(before.length + after.length > 0 && { around: VIEWS.around }),
  };
  const view = chosen in options ? chosen : "raw";
  const above = { raw: [], attempt, around: before }[view];
  const below = view === "around" ? after : [];
  const heading = Object.keys(options).length > 1 && (
    <div className="-ml-2.5">
      <Segmented label="Lines to show" options={options} value={view} onChange={choose} />
    </div>
  );
  return (
    <CodeBlock tall subject="raw text" heading={heading || undefined} text={[...above, raw, ...below].join("\n")}>
      {view === "raw" ? undefined : (
        <>
          <span className="block text-muted">{above.join("\n")}</span>
          <mark className="-mx-3 my-1 block border-l-2 border-failure bg-danger-wash px-2.5 py-1 text-ink">{raw}</mark>
          <span className="block text-muted">{below.join("\n")}</span>
        </>
      )}
    </CodeBlock>
  );
}

export function FailureDetail({ failure, cluster }: { failure: Failure; cluster: ClusterLabel | null }): ReactNode {
  const { time, resource, origin, attemptId, raw } = failure;
  return (
    <section aria-label="Selected failure" className="grid grid-cols-1 gap-2.5 border-t p-4">
      <p className="flex flex-wrap gap-x-4 text-xs wrap-anywhere">
        {time && <Time at={time} />}
        {resource && <ResourceLink cluster={cluster} resource={resource} />}
        {origin?.pod && (
          <span>
            <span className="text-muted">Logged by</span> {origin.pod}
          </span>
        )}
        {attemptId && (
          <span>
            <span className="text-muted">Attempt</span> {attemptId}
          </span>
        )}
      </p>
      {raw === null ? (
        <Notice tone="neutral" icon={Lock}>
          The raw text is hidden, because you may not read this controller's logs.
        </Notice>
      ) : (
        <RawText failure={failure} raw={raw} />
      )}
    </section>
  );
}
