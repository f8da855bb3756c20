import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import type { Plugin } from "vite";
import { defineConfig } from "vitest/config";

/** Puts a gzipped copy beside each script and stylesheet, so that the server never compresses. */
const precompress: Plugin = {
  name: "precompress",
  writeBundle({ dir = "" }, bundle) {
    for (const name of Object.keys(bundle).filter((name) => /\.(js|css)$/.test(name))) {
      const path = join(dir, name);
      writeFileSync(`${path}.gz`, gzipSync(readFileSync(path), { level: 9 }));
    }
  },
};

export default defineConfig({
  plugins: [react(), tailwindcss(), precompress],
  resolve: { tsconfigPaths: true },
  build: {
    // The content security policy allows no inlined fonts.
    assetsInlineLimit: 0,
    // A browser test keeps the budget for the first load.
    chunkSizeWarningLimit: Infinity,
    reportCompressedSize: false,
  },
  server: {
    host: "127.0.0.1",
    proxy: { "/api": { target: process.env.COUNTERSIGN_URL ?? "http://127.0.0.1:7420" } },
  },
  test: { include: ["src/**/*.test.{ts,tsx}"] },
});
