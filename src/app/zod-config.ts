import * as z from "zod";

// The CSP forbids eval. zod probes for it as each schema is defined, so this module loads before the protocol.
z.config({ jitless: true });
