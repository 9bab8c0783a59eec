import type { Metadata } from "next";
import type { ReactNode } from "react";
import { tracePath, withQuery } from "@/components/api/addresses";
import { Prefetch, type RouteProps, readSubject, searchParamsOf } from "@/components/api/prefetch";
import { ResourceView } from "@/components/resource/resource-view";
import { describeRef } from "@/lib/model/ref";
import type { ResourceHistory } from "@/lib/model/views";

async function pathOf(props: RouteProps): Promise<string> {
  const params = await searchParamsOf(props);
  return withQuery("/resource", {
    cluster: params.get("cluster"),
    resource: params.get("resource"),
    group: params.get("group"),
  });
}

export async function generateMetadata(props: RouteProps): Promise<Metadata> {
  const subject = await readSubject<ResourceHistory>(await pathOf(props));
  return { title: subject && describeRef(subject.ref) };
}

export default async function ResourcePage(props: RouteProps): Promise<ReactNode> {
  const path = await pathOf(props);
  const { cluster, ref } = (await readSubject<ResourceHistory>(path)) ?? {};
  return (
    <Prefetch answers={[path]} ifQuick={cluster && ref?.kind ? [tracePath(cluster, ref)] : []}>
      <ResourceView key={path} path={path} />
    </Prefetch>
  );
}
