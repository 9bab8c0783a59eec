/** @type {import("next").NextConfig} */
export default {
  // The package ships only the files of Next that serve the pages. No image is resized, so sharp is not among them.
  output: "standalone",
  outputFileTracingExcludes: { "*": ["node_modules/sharp/**", "node_modules/@img/**"] },
  poweredByHeader: false,
  agentRules: false,
  experimental: { agentUpgrade: false },
  images: { unoptimized: true },
  turbopack: { root: import.meta.dirname },
  // `npm run typecheck` covers the whole source, so a user's first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
};
