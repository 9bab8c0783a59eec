import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/components/api/prefetch";
import { CausesView } from "@/components/causes/causes-view";

export const metadata: Metadata = { title: "Causes" };

export default function CausesPage(): ReactNode {
  return (
    <Prefetch answers={["/causes"]}>
      <CausesView />
    </Prefetch>
  );
}
