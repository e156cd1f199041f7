import { defineConfig } from "vite";

import { shrinkModule } from "./shrink/index.ts";

export default defineConfig({
  // Relative addresses work under any path.
  base: "./",
  plugins: [shrinkModule()],
  worker: { format: "es" },
  // Graphviz is one chunk, which is fetched for the first graph.
  build: { target: "es2023", chunkSizeWarningLimit: 2000 },
});
