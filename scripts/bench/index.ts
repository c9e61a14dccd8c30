// npm run bench [-- SECTION…]
import { availableParallelism, cpus } from "node:os";
import manifest from "../../package.json" with { type: "json" };
import { context } from "./context.ts";
import { digest } from "./digest.ts";
import { faults } from "./faults.ts";
import { features } from "./features.ts";
import { files } from "./files.ts";
import { mcp } from "./mcp.ts";
import { piTuning } from "./pi-tuning.ts";
import { prefill } from "./prefill.ts";
import { prepare } from "./prepare.ts";
import { printTargets, type Section, type Target } from "./report.ts";
import { search } from "./search.ts";
import { sessions } from "./sessions.ts";
import { startup } from "./startup.ts";
import { tasks } from "./tasks.ts";
import { teammates } from "./teammates.ts";
import { teams } from "./teams.ts";
import { features as windowFeatures } from "./window/features.ts";
import { windowSpeed } from "./window.ts";

const USUAL: Record<string, Section> = {
  startup,
  features,
  faults,
  context,
  sessions,
  prepare,
  digest,
  mcp,
  files,
  search,
  teams,
  teammates,
  window: windowSpeed,
  "window-features": windowFeatures,
};
/** The others run only when named: they need real weights, or take many minutes. */
const SECTIONS: Record<string, Section> = { ...USUAL, prefill, tasks, "pi-tuning": piTuning };

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(USUAL);
const sections = names.map((name) => {
  const section = SECTIONS[name];
  if (section) return section;
  console.error(`There is no section "${name}". Choose from: ${Object.keys(SECTIONS).join(", ")}.`);
  return process.exit(1);
});

console.log(
  `Kochab ${manifest.version} beside Pi ${manifest.devDependencies["@earendil-works/pi-coding-agent"]}, ` +
    `on Node ${process.versions.node}, ${process.platform}, ${availableParallelism()} × ${cpus()[0]?.model}`,
);
const targets: Target[] = [];
for (const section of sections) targets.push(...(await section()));
if (targets.length > 0) printTargets(targets);
