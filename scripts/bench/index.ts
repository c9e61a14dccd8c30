// npm run bench [-- SECTION…]
import { availableParallelism, cpus } from "node:os";
import manifest from "../../package.json" with { type: "json" };
import { context } from "./context.ts";
import { digest } from "./digest.ts";
import { piTuning } from "./pi-tuning.ts";
import { printTargets, type Section, type Target } from "./report.ts";
import { sessions } from "./sessions.ts";
import { startup } from "./startup.ts";

const USUAL: Record<string, Section> = { startup, context, sessions, digest };
const SECTIONS: Record<string, Section> = { ...USUAL, "pi-tuning": piTuning };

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
