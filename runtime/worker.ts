import { enableCompileCache } from "node:module";
import type { Port } from "./window/serve.ts";

// Only what is imported after this call is cached.
enableCompileCache();
const { serveWindow } = await import("./window/serve.ts");
serveWindow((process as unknown as { parentPort: Port }).parentPort);
