import { basename, join, relative } from "node:path";
import type { Plugin } from "esbuild";
import { PRESETS } from "../runtime/protocol/presets.ts";
import { repoRoot } from "./toolchain/cache.mjs";

export const PI_DIST = join(repoRoot, "node_modules", "@earendil-works", "pi-coding-agent", "dist");

/** What Kochab takes from Pi's index, by module. A name that is missing here fails the build. */
const USED_EXPORTS = `
  export { getAgentDir } from "./config.js";
  export { convertToLlm } from "./core/messages.js";
  export { ModelRuntime } from "./core/model-runtime.js";
  export { formatSkillsForPrompt, loadSkillsFromDir } from "./core/skills.js";
  export { initTheme } from "./modes/interactive/theme/theme.js";
  export { DefaultResourceLoader } from "./core/resource-loader.js";
  export { createAgentSession } from "./core/sdk.js";
  export { buildSessionProjection, SessionManager } from "./core/session-manager.js";
  export { SettingsManager } from "./core/settings-manager.js";
  export { hasTrustRequiringProjectResources, ProjectTrustStore } from "./core/trust-manager.js";
`;

const MCP_HELPERS: Record<string, string> = {
  "core/extensions/loader.js": "naming.js",
  "core/radius-mcp.js": "naming.js",
  "core/mcp-servers.js": "config.js",
};

/** The parts of Pi's terminal library that its core imports. */
const USED_TERMINAL_PARTS = ["colors", "oklab", "keybindings", "terminal-image", "tui", "utils"]
  .concat(["box", "image", "spacer", "text"].map((name) => `components/${name}`))
  .map((module) => `export * from "./${module}.js";`)
  .join("");
const USES_TERMINAL_PARTS = /^core\/(tools|resource-loader)|image-convert|theme\.js$|keybinding-hints|visual-truncate/;

const NO_HIGHLIGHTING = `
  export const supportsLanguage = () => false;
  export const highlight = (code) => code;
  export const getHighlightLanguageCount = () => 0;
`;

const COMPILE_ON_FIRST_USE = `
  import { Compile as compileNow } from "typebox/compile";
  export function Compile(schema) {
    let validator;
    return new Proxy({}, { get: (_, method) => (...args) => (validator ??= compileNow(schema))[method](...args) });
  }
`;

function pathInPi(file: string): string {
  return relative(PI_DIST, file).replaceAll("\\", "/");
}

/** Keeps out of every start what Pi would load and Kochab never uses. */
export const slimPi: Plugin = {
  name: "slim-pi",
  setup(build) {
    // The index also loads Pi's whole terminal interface. Extensions still get all of it, when one is loaded.
    build.onResolve({ filter: /^@earendil-works\/pi-coding-agent$/ }, ({ importer }) =>
      importer.includes("node_modules") ? undefined : { path: "index", namespace: "slim-pi" },
    );
    build.onLoad({ filter: /./, namespace: "slim-pi" }, () => ({ contents: USED_EXPORTS, resolveDir: PI_DIST }));

    // The core draws its tools for a terminal, which Kochab never shows.
    build.onResolve({ filter: /^@earendil-works\/pi-tui$/ }, ({ importer }) =>
      USES_TERMINAL_PARTS.test(pathInPi(importer)) ? { path: "parts", namespace: "slim-tui" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "slim-tui" }, () => ({
      contents: USED_TERMINAL_PARTS,
      resolveDir: join(PI_DIST, "..", "..", "pi-tui", "dist"),
    }));
    build.onResolve({ filter: /syntax-highlight\.js$/ }, ({ importer }) =>
      basename(importer) === "theme.js" ? { path: "highlight", namespace: "plain" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "plain" }, () => ({ contents: NO_HIGHLIGHTING }));

    // Pi's settings import a constant from the module that sets up undici for Pi's own command line.
    build.onResolve({ filter: /^undici$/ }, ({ importer }) =>
      basename(importer) === "http-dispatcher.js" ? { path: "undici", namespace: "unused" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "module.exports = {};" }));

    // Pi compiles validators for its theme and model files as it loads, and Kochab reads neither.
    build.onResolve({ filter: /^typebox\/compile$/ }, ({ importer }) =>
      /(theme-schema|model-config|keybindings)\.js$/.test(importer)
        ? { path: "compile", namespace: "lazy" }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: "lazy" }, () => ({ contents: COMPILE_ON_FIRST_USE, resolveDir: PI_DIST }));

    // Pi's core takes two small functions from its MCP package, whose index would bring the whole client.
    build.onResolve({ filter: /^@earendil-works\/pi-mcp$/ }, ({ importer }) => {
      const module = MCP_HELPERS[pathInPi(importer)];
      return module ? { path: join(PI_DIST, "..", "..", "pi-mcp", "dist", module) } : undefined;
    });

    // The model catalogues of vendors that have no preset.
    build.onLoad({ filter: /pi-ai[\\/]dist[\\/]providers[\\/]data[\\/][\w-]+\.json$/ }, ({ path }) =>
      PRESETS.some(({ catalog }) => catalog === basename(path, ".json"))
        ? undefined
        : { contents: "{}", loader: "json" },
    );
  },
};
