import { useEffect } from "react";

const rows = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>("[data-row]")];
const here = (): string => location.pathname + location.search;

/** Moves the focus through the page's rows, which carry `data-row`. */
export function focusRow(step: 1 | -1): void {
  const all = rows();
  all[Math.max(0, all.findIndex((row) => row.matches(":focus")) + step)]?.focus();
}

/** After Back, gives the focus to the row by which the page was left, as soon as that is shown. */
export function useRowFocusAfterBack(): void {
  useEffect(() => {
    const leftBy = new Map<string, string | null>();
    const waiting = new MutationObserver(restore);

    function restore(): void {
      const href = leftBy.get(here());
      const row = href && rows().find((one) => one.getAttribute("href") === href);
      if (!row) return;
      waiting.disconnect();
      row.focus();
    }

    function remember({ target }: MouseEvent): void {
      const row = target instanceof Element ? target.closest("a[data-row]") : null;
      if (row) leftBy.set(here(), row.getAttribute("href"));
    }

    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    window.addEventListener("click", remember, options);
    window.addEventListener(
      "popstate",
      () => waiting.observe(document.body, { childList: true, subtree: true }),
      options,
    );
    // Someone who has moved on must not have the focus taken from them.
    for (const type of ["keydown", "pointerdown"]) window.addEventListener(type, () => waiting.disconnect(), options);
    return () => {
      listening.abort();
      waiting.disconnect();
    };
  }, []);
}
