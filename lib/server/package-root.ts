import { join } from "node:path";

/** The build puts every server module directly in dist/. */
export const PACKAGE_ROOT: string = join(import.meta.dirname, "..");
