// Loaded into each contender. Plain JavaScript, because stripping types would add to the memory that it measures.
const { readFileSync, writeSync } = require("node:fs");

process.on("exit", () => {
  // On Linux a child's `maxRSS` starts at its parent's size.
  const kilobytes =
    process.platform === "linux"
      ? readFileSync("/proc/self/status", "utf8").match(/^VmHWM:\s*(\d+)/m)[1]
      : process.resourceUsage().maxRSS;
  writeSync(2, `\npeak memory: ${kilobytes} kB\n`);
});
