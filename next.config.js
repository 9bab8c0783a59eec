/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  agentRules: false,
  experimental: { agentUpgrade: false },
  images: { unoptimized: true },
  turbopack: { root: import.meta.dirname },
  // `npm run typecheck` covers the whole source, so a user's first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
};
