import { setTimeout as sleep } from "node:timers/promises";
import { dehydrate, HydrationBoundary, QueryClient } from "@tanstack/react-query";
import { headers } from "next/headers";
import { notFound } from "next/navigation";
import { cache, type ReactNode } from "react";
import { SECOND } from "@/lib/model/time";
import { API_ROOT } from "./client";
import { answerKey, pagesKey } from "./query-keys";

const QUICK = SECOND;
const NO_ANSWER = { body: undefined };

type InProcessApi = (path: string, headers: Headers) => Promise<Response>;

const read = cache(async (path: string): Promise<{ status: number; body?: unknown }> => {
  const api: InProcessApi | undefined = Reflect.get(globalThis, Symbol.for("retrace.api"));
  if (!api) throw new Error("These pages run inside Retrace's own server. Start it with `npm start`.");
  const response = await api(API_ROOT + path, new Headers(await headers()));
  return { status: response.status, body: response.ok ? await response.json() : undefined };
});

/** The thing that a page is about, or a 404 page. Other failures are left to the browser, which retries and explains. */
export async function readSubject<T>(path: string): Promise<T | undefined> {
  const { status, body } = await read(path);
  if ([400, 404, 410].includes(status)) notFound();
  return body as T | undefined;
}

interface PrefetchProps {
  /** Paths that the children pass to `useApi`. */
  answers?: string[];
  /** Paths that they pass to `usePagedList`. */
  lists?: string[];
  /** Answers that come from the cluster. The page does not wait for them for long, since it is needed most when the cluster hangs. */
  ifQuick?: string[];
  children: ReactNode;
}

/** Reads the API on the server, so that the first HTML is complete. */
export async function Prefetch({
  answers = [],
  lists = [],
  ifQuick = [],
  children,
}: PrefetchProps): Promise<ReactNode> {
  const client = new QueryClient();
  await Promise.all(
    [...answers, ...lists, ...ifQuick].map(async (path) => {
      const { body } = await Promise.race([read(path), ...(ifQuick.includes(path) ? [sleep(QUICK, NO_ANSWER)] : [])]);
      if (body === undefined) return;
      if (lists.includes(path)) client.setQueryData(pagesKey(path), { pages: [body], pageParams: [""] });
      else client.setQueryData(answerKey(path), body);
    }),
  );
  return <HydrationBoundary state={dehydrate(client)}>{children}</HydrationBoundary>;
}

export interface RouteProps {
  params: Promise<{ id: string }>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

export async function searchParamsOf({ searchParams }: RouteProps): Promise<URLSearchParams> {
  const entries = Object.entries(await searchParams);
  return new URLSearchParams(entries.flatMap(([name, value = []]) => [value].flat().map((item) => [name, item])));
}
