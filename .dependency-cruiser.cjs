// The layers of docs/architecture.md. Each folder may import itself and those listed for it.
const LAYERS = {
  "runtime/protocol": [],
  "runtime/context": ["runtime/protocol"],
  "runtime/telemetry": ["runtime/protocol", "runtime/context/tokens"],
  "runtime/storage": ["runtime/protocol", "runtime/telemetry"],
  "runtime/providers": ["runtime/protocol", "runtime/context"],
  "runtime/tools": ["runtime/protocol", "runtime/context/tokens"],
  "runtime/checkpoints": ["runtime/(protocol|tools)"],
  "runtime/pi": ["runtime/(protocol|context|telemetry|providers|tools)"],
  "runtime/mcp": ["runtime/(protocol|context|storage|providers|tools|sandbox|pi)"],
  "runtime/session": [
    "runtime/(protocol|context|telemetry|storage|providers|tools|sandbox|checkpoints|runtimes|pi|mcp)",
  ],
  "runtime/library": ["runtime/(protocol|context|storage|pi|session)", "runtime/teams/history"],
  "runtime/sandbox": ["runtime/(protocol|storage|tools)"],
  "runtime/files": ["runtime/(protocol|tools)"],
  "runtime/resources": ["runtime/(protocol|context|tools|pi)"],
  "runtime/runtimes": ["runtime/(protocol|context|telemetry|tools)", "runtime/mcp/(secrets|launch)"],
  "runtime/teams": ["runtime/(?!window|cli)"],
  "runtime/teammates": ["runtime/(?!window|cli)"],
  "runtime/window": ["runtime/(?!cli)"],
  "runtime/cli": ["runtime/(?!window)", "package.json"],
  electron: [
    "runtime/protocol",
    "runtime/storage",
    "runtime/teammates/(bell|store|runs|inbox|scheduler)",
    "src/i18n/(en|zh)/",
    "src/i18n/translation",
  ],
  src: ["runtime/protocol"],
};

const own = { dependencyTypes: ["local"] };

module.exports = {
  forbidden: [
    ...Object.entries(LAYERS).map(([layer, allowed]) => ({
      name: `layer-${layer.replace("/", "-")}`,
      severity: "error",
      from: { path: `^${layer}/` },
      to: { ...own, pathNot: [`${layer}/`, ...allowed].map((path) => `^${path}`) },
    })),
    {
      name: "pi-code-only-in-runtime-pi",
      severity: "error",
      from: { pathNot: "^runtime/pi/" },
      to: { path: "@earendil-works", dependencyTypesNot: ["type-only"] },
    },
    {
      name: "runtime-has-no-window",
      severity: "error",
      from: { path: "^runtime/" },
      to: { path: "(^|node_modules/)(electron|react|react-dom)(/|$)" },
    },
    {
      name: "page-has-no-node",
      severity: "error",
      from: { path: "^(src|runtime/protocol)/" },
      to: { dependencyTypes: ["core"] },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "types", "default"] },
  },
};
