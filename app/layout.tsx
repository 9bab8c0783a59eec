import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { Prefetch } from "@/components/api/prefetch";
import { ImportQueue } from "@/components/import/import-queue";
import { Banners } from "@/components/shell/banners";
import { PREFERENCES_COOKIE, parsePreferences } from "@/components/shell/preferences";
import { Providers } from "@/components/shell/providers";
import { TopBar } from "@/components/shell/top-bar";
import { Toast } from "@/components/ui/toast";
import "./globals.css";

// Each response carries its own script nonce, so no page can be rendered ahead of time.
export const dynamic = "force-dynamic";

export const metadata: Metadata = { title: { default: "Retrace", template: "%s · Retrace" }, icons: "/icon.svg" };

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const preferences = parsePreferences((await cookies()).get(PREFERENCES_COOKIE)?.value);
  return (
    <html lang="en" data-theme={preferences.theme}>
      <body>
        <Providers stored={preferences} now={Date.now()}>
          <Prefetch answers={["/status"]}>
            <ImportQueue>
              <TopBar />
              <main id="content" className="mx-auto max-w-360 px-4 py-5 sm:px-6">
                <Banners />
                {children}
              </main>
              <Toast />
            </ImportQueue>
          </Prefetch>
        </Providers>
      </body>
    </html>
  );
}
