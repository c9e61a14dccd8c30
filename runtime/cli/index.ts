#!/usr/bin/env node
import { enableCompileCache } from "node:module";

// Only what is imported after this call is cached.
enableCompileCache();
const { main } = await import("./main.ts");
const code = await main(process.argv.slice(2));
// An extension may have left a timer running. Output to a pipe is written out first.
process.stdout.write("", () => process.stderr.write("", () => process.exit(code)));
