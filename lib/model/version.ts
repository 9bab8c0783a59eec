declare const RETRACE_VERSION: string | undefined;

/** The build writes in the package's version. */
export const VERSION: string = typeof RETRACE_VERSION === "string" ? RETRACE_VERSION : "0.0.0-unbuilt";
