import { enableCompileCache } from "node:module";

// Only what is imported after this call is cached.
enableCompileCache();
await import("./start.ts");
