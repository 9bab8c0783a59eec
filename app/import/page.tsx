import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ImportView } from "@/components/import/import-view";

export const metadata: Metadata = { title: "Import" };

export default function ImportPage(): ReactNode {
  return <ImportView />;
}
