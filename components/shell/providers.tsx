"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { ApiError } from "@/components/api/client";
import { Clock } from "@/components/time/clock";
import { type Millis, SECOND } from "@/lib/model/time";
import { type Preferences, parsePreferences, storePreferences } from "./preferences";

type PreferencesState = [Preferences, (change: Partial<Preferences>) => void];

const PreferencesContext = createContext<PreferencesState>([parsePreferences(), () => {}]);

export function usePreferences(): PreferencesState {
  return use(PreferencesContext);
}

function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      queries: {
        // The event stream says when to refetch. The interval is for what changes with time alone, such as `quiet`.
        staleTime: 30 * SECOND,
        refetchInterval: 30 * SECOND,
        refetchOnWindowFocus: false,
        // The server is often on this machine, and answers when the browser thinks that it is offline.
        networkMode: "always",
        retry: (failures, error) => failures < 1 && !(error instanceof ApiError && error.status >= 400),
      },
      mutations: { networkMode: "always" },
    },
  });
}

interface ProvidersProps {
  stored: Preferences;
  now: Millis;
  children: ReactNode;
}

export function Providers({ stored, now, children }: ProvidersProps): ReactNode {
  const [client] = useState(createQueryClient);
  const [preferences, setPreferences] = useState(stored);
  const change = (changed: Partial<Preferences>): void => setPreferences({ ...preferences, ...changed });

  useEffect(() => {
    const localZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    if (localZone !== preferences.localZone) setPreferences({ ...preferences, localZone });
    document.documentElement.dataset.theme = preferences.theme;
    storePreferences(preferences);
  }, [preferences]);

  return (
    <QueryClientProvider client={client}>
      <PreferencesContext value={[preferences, change]}>
        <Clock start={now} zone={preferences.clock === "utc" ? "UTC" : preferences.localZone}>
          {children}
        </Clock>
      </PreferencesContext>
    </QueryClientProvider>
  );
}
