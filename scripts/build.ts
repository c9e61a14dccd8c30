// Writes dist/: the command line, the worker, main, the preload script and the page.
import { cp, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type BuildOptions, type Plugin as BundlePlugin, build } from "esbuild";
import { build as buildPage, type Plugin, type Rolldown } from "vite";
import manifest from "../package.json" with { type: "json" };
import { WASM_FILES } from "../runtime/tools/commands/parsers.ts";
import { licencesOf } from "./licences.ts";
import { PI_DIST, slimPi } from "./slim-pi.ts";
import { repoRoot } from "./toolchain/cache.mjs";

const dist = resolve(process.argv[2] ?? join(repoRoot, "dist"));

const forNode: BuildOptions = {
  absWorkingDir: repoRoot,
  outdir: dist,
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node22",
  // Names stay, for stack traces.
  minifySyntax: true,
  minifyWhitespace: true,
  // These hold native binaries or WebAssembly, and find them beside their own files.
  external: ["electron", ...Object.keys(manifest.dependencies)],
  // Bundled CommonJS still calls `require` for Node's own modules.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
  logLevel: "warning",
  metafile: true,
};

// A web worker is a build of its own, whose modules the page's output does not list.
const inWebWorkers: string[] = [];
const listModules: Plugin = { name: "list-modules", moduleParsed: ({ id }) => void inWebWorkers.push(id) };

/** The log's remote transport, which is never used, would load Node's HTTP and TLS at each launch. */
const localLog: BundlePlugin = {
  name: "local-log",
  setup: ({ onLoad }) =>
    onLoad({ filter: /electron-log.+transports.remote\.js$/ }, () => ({ contents: "module.exports = () => null;" })),
};

await rm(dist, { recursive: true, force: true });
const [page, ...bundles] = await Promise.all([
  buildPage({
    root: repoRoot,
    logLevel: "warn",
    build: { outDir: join(dist, "renderer") },
    worker: { plugins: () => [listModules] },
  }) as Promise<Rolldown.RolldownOutput>,
  build({
    ...forNode,
    entryPoints: {
      cli: "runtime/cli/index.ts",
      worker: "runtime/worker.ts",
      "teammate-worker": "runtime/teammate-worker.ts",
      // Pi starts this thread from beside its own code, which is now the bundle.
      "image-resize-worker": join(PI_DIST, "utils", "image-resize-worker.js"),
    },
    splitting: true,
    plugins: [slimPi],
    // Its default build hides its `require` calls from a bundler.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    chunkNames: "runtime-[name]-[hash]",
    define: { PI_BUNDLED_NODE: "true" },
  }),
  build({
    ...forNode,
    entryPoints: ["electron/main.ts"],
    splitting: true,
    plugins: [localLog],
    chunkNames: "main-[name]-[hash]",
  }),
  build({
    ...forNode,
    entryPoints: ["electron/preload.ts"],
    format: "cjs",
    banner: {},
    outExtension: { ".js": ".cjs" },
  }),
]);
await Promise.all(Object.entries(WASM_FILES).map(([name, installed]) => cp(installed(), join(dist, name))));
// The window's icon on Linux.
await cp(join(repoRoot, "build", "icon.png"), join(dist, "icon.png"));

const shipped = [
  ...bundles.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {})),
  ...page.output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : file.originalFileNames)),
  ...inWebWorkers,
  ...Object.values(WASM_FILES).map((installed) => installed()),
  ...[...Object.keys(manifest.dependencies), "tailwindcss"].map((name) => `node_modules/${name}`),
];
await writeFile(join(dist, "THIRD-PARTY-LICENSES.txt"), licencesOf(shipped));
