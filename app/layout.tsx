import type { Metadata } from "next";
import type { ReactNode } from "react";
import "./globals.css";

// Each response carries its own script nonce, so no page can be rendered ahead of time.
export const dynamic = "force-dynamic";

export const metadata: Metadata = { title: { default: "Retrace", template: "%s · Retrace" } };

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en">
      <body>{children}</body>
    </html>
  );
}
