import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/components/api/prefetch";
import { EventsView } from "@/components/live/events-view";

export const metadata: Metadata = { title: "Events" };

export default function EventsPage(): ReactNode {
  return (
    <Prefetch answers={["/sources"]}>
      <EventsView />
    </Prefetch>
  );
}
