import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/components/api/prefetch";
import { ControllersView } from "@/components/controllers/controllers-view";

export const metadata: Metadata = { title: "Controllers" };

export default function ControllersPage(): ReactNode {
  return (
    <Prefetch answers={["/controllers"]}>
      <ControllersView />
    </Prefetch>
  );
}
