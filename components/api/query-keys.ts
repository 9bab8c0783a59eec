/** The prefix of every query that a change on the server makes stale. */
export const LIVE = "live";

export const answerKey = (path: string): string[] => [LIVE, "answer", path];
export const pagesKey = (path: string): string[] => [LIVE, "pages", path];
export const pathOf = (key: readonly unknown[]): string => String(key[2]);
