import { useSearchParams } from "next/navigation";

/** An empty or undefined value removes the parameter. */
export type UrlChanges = Record<string, string | string[] | undefined>;

/** Changes the query string without a trip to the server. `replace` keeps the change out of the back button. */
export function updateUrl(changes: UrlChanges, { replace = false } = {}): void {
  const url = new URL(window.location.href);
  for (const [name, value] of Object.entries(changes)) {
    url.searchParams.delete(name);
    for (const item of [value].flat()) if (item) url.searchParams.append(name, item);
  }
  window.history[replace ? "replaceState" : "pushState"](null, "", url);
}

export function toggled(values: string[], value: string): string[] {
  return values.includes(value) ? values.filter((other) => other !== value) : [...values, value];
}

/** One of a few options, kept in the URL. The first is the default, and is left out of it. */
export function useUrlChoice<T extends string>(name: string, options: Record<T, string>): [T, (value: T) => void] {
  const values = Object.keys(options) as [T, ...T[]];
  const given = useSearchParams().get(name);
  return [
    values.find((value) => value === given) ?? values[0],
    (value) => updateUrl({ [name]: value === values[0] ? undefined : value }, { replace: true }),
  ];
}
