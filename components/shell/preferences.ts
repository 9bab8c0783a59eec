export const THEMES = { system: "System", light: "Light", dark: "Dark" };
export const CLOCKS = { local: "Local time", utc: "UTC" };

/** Kept in a cookie, so that the server renders the right theme and times and nothing flashes. */
export interface Preferences {
  theme: keyof typeof THEMES;
  clock: keyof typeof CLOCKS;
  /** The browser's IANA zone. */
  localZone: string;
}

export const PREFERENCES_COOKIE = "retrace-display";

function isZone(name: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en-US", { timeZone: name }));
  } catch {
    return false;
  }
}

export function parsePreferences(cookie = ""): Preferences {
  const [theme, clock, zone] = cookie.split("|");
  return {
    theme: theme === "light" || theme === "dark" ? theme : "system",
    clock: clock === "utc" ? "utc" : "local",
    localZone: zone && isZone(zone) ? zone : "UTC",
  };
}

export function storePreferences({ theme, clock, localZone }: Preferences): void {
  const value = encodeURIComponent(`${theme}|${clock}|${localZone}`);
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is absent on plain-HTTP origins
  document.cookie = `${PREFERENCES_COOKIE}=${value}; path=/; max-age=31536000; samesite=lax`;
}
