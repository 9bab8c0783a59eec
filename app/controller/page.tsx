import type { Metadata } from "next";
import type { ReactNode } from "react";
import { withQuery } from "@/components/api/addresses";
import { Prefetch, type RouteProps, readSubject, searchParamsOf } from "@/components/api/prefetch";
import { ControllerView } from "@/components/controllers/controller-view";
import { qualifiedName } from "@/lib/model/ref";
import type { ControllerDetail } from "@/lib/model/views";

async function pathOf(props: RouteProps): Promise<string> {
  const params = await searchParamsOf(props);
  return withQuery("/controller", {
    cluster: params.get("cluster"),
    namespace: params.get("namespace"),
    name: params.get("name"),
  });
}

export async function generateMetadata(props: RouteProps): Promise<Metadata> {
  const subject = await readSubject<ControllerDetail>(await pathOf(props));
  return { title: subject && qualifiedName(subject) };
}

export default async function ControllerPage(props: RouteProps): Promise<ReactNode> {
  const path = await pathOf(props);
  await readSubject(path);
  return (
    <Prefetch answers={[path]}>
      <ControllerView key={path} path={path} />
    </Prefetch>
  );
}
