import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Skeleton } from "@/components/ui/skeleton";
import { ApiError } from "./client";
import type { PagedList } from "./hooks";

export function ErrorNotice({ error, onRetry }: { error: Error | null; onRetry?(): unknown }): ReactNode {
  if (!error) return null;
  const retry = onRetry && (
    <Button small onClick={() => onRetry()}>
      Try again
    </Button>
  );
  return (
    <Notice role="alert" tone="danger" icon={CircleAlert} action={retry}>
      {error.message}
    </Notice>
  );
}

interface LoadedProps<T> {
  query: { data: T | undefined; error: Error | null; refetch(): unknown };
  children(data: T): ReactNode;
}

/** A query's loading and error states. Data stays when a refresh fails, as the top bar says so, unless it is gone. */
export function Loaded<T>({ query, children }: LoadedProps<T>): ReactNode {
  const isGone = query.error instanceof ApiError && query.error.status === 404;
  if (query.data !== undefined && !isGone) return children(query.data);
  if (!query.error) return <Skeleton />;
  return (
    <div className="p-3">
      <ErrorNotice error={query.error} onRetry={query.refetch} />
    </div>
  );
}

export function LoadMore({ list, label }: { list: PagedList<unknown>; label: string }): ReactNode {
  if (!list.hasMore) return null;
  return (
    <div className="flex justify-center border-t p-1.5">
      <Button small variant="ghost" disabled={list.loadingMore} onClick={list.loadMore}>
        {list.loadingMore ? "Loading…" : label}
      </Button>
    </div>
  );
}
