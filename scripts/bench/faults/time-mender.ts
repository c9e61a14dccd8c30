// Prints the milliseconds that repair spends on the long stream. A process of its own is as cold as a command line's.
import { fauxAssistantMessage } from "@earendil-works/pi-ai";
import { textOf } from "../../../runtime/context/history.ts";
import { Mender } from "../../../runtime/providers/mend.ts";
import { OFFERED_TOOLS } from "../../../tests/support/offered-tools.ts";
import { DELTA_CHARS, LONG_REPLY } from "./long-stream.ts";

const FIELDS = { thinking: "reasoning_content", text: "content" };

const deltas = (["thinking", "text"] as const).flatMap((channel) =>
  (LONG_REPLY[channel].match(new RegExp(`.{${DELTA_CHARS}}`, "gs")) ?? []).map((text) => ({
    channel,
    text,
    event: { choices: [{ index: 0, delta: { [FIELDS[channel]]: text }, finish_reason: null }] },
  })),
);
const received = fauxAssistantMessage([
  { type: "thinking", thinking: LONG_REPLY.thinking },
  { type: "text", text: LONG_REPLY.text },
]);
const tools = OFFERED_TOOLS.map((tool) => ({ ...tool, description: "" }));

// Otherwise the first collection on the clock would be spent moving the events that were built above.
globalThis.gc?.();
const start = performance.now();
const mender = new Mender({ system: "", tools, messages: [] }, "openai-chat");
for (const { channel, text, event } of deltas) {
  mender.takeRaw(event);
  mender.takeText(channel, text);
}
const mended = mender.finish(received);
const elapsed = performance.now() - start;

if (mender.isLooping || textOf(mended) !== LONG_REPLY.text) throw new Error("Repair changed an ordinary reply");
console.log(elapsed);
