import {
  keepPreviousData,
  type UseMutationResult,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { useMemo, useRef } from "react";
import type { ServerStatus } from "@/lib/model/views";
import { getJson } from "./client";
import { answerKey, LIVE, pagesKey } from "./query-keys";

/** The last answer stays on screen while another path loads, so that changing a filter does not flash. */
export function useApi<T>(
  path: string,
  options: { enabled?: boolean; refetchInterval?: number } = {},
): UseQueryResult<T> {
  return useQuery({
    queryKey: answerKey(path),
    queryFn: ({ signal }) => getJson<T>(path, signal),
    placeholderData: keepPreviousData,
    ...options,
  });
}

export function useServerStatus(): ServerStatus | undefined {
  return useApi<ServerStatus>("/status").data;
}

export interface PagedList<T> {
  /** Undefined until the first page has loaded. */
  data: T[] | undefined;
  error: Error | null;
  refetch(): unknown;
  /** Changes when other rows, or more of them, have arrived at the user's request. */
  request: string;
  hasMore: boolean;
  loadingMore: boolean;
  loadMore(): void;
}

type Page<T> = Record<string, T[]> & { nextCursor: string | null };

/** A list that the API pages by cursor. `path` has a query string, `field` names the array, and `keyOf` is stable. */
export function usePagedList<T>(path: string, field: string, keyOf: (item: T) => string): PagedList<T> {
  const query = useInfiniteQuery({
    queryKey: pagesKey(path),
    queryFn: ({ pageParam, signal }) =>
      getJson<Page<T>>(pageParam ? `${path}&cursor=${encodeURIComponent(pageParam)}` : path, signal),
    initialPageParam: "",
    getNextPageParam: (page) => page.nextCursor,
    placeholderData: keepPreviousData,
  });
  const pages = query.data?.pages;
  // An item can move to a later page between two requests, and then appears in both.
  const data = useMemo(
    () => pages && [...new Map(pages.flatMap((page) => page[field] ?? []).map((item) => [keyOf(item), item])).values()],
    [pages, field, keyOf],
  );
  return {
    data,
    error: query.error,
    refetch: query.refetch,
    request: `${path} ${pages?.length} ${query.isPlaceholderData}`,
    hasMore: query.hasNextPage,
    loadingMore: query.isFetchingNextPage,
    loadMore: () => void query.fetchNextPage(),
  };
}

/** A write. It stays pending until the page shows its effect, and until then a second call does nothing. */
export function useAction<Input = void, Output = unknown>(
  action: (input: Input) => Promise<Output>,
): UseMutationResult<Output, Error, Input> {
  const client = useQueryClient();
  // The second click of a double click can come before a render has disabled the button.
  const running = useRef(false);
  const write = useMutation({
    mutationFn: action,
    onSuccess: () => client.invalidateQueries({ queryKey: [LIVE] }),
    onSettled: () => {
      running.current = false;
    },
  });
  return {
    ...write,
    mutate(...call) {
      if (running.current) return;
      running.current = true;
      write.mutate(...call);
    },
  };
}
