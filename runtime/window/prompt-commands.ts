import { type AttachedBlock, contentOf, isAttached } from "../context/attachments.ts";
import type { InputMessage } from "../context/history.ts";
import type { Attachment } from "../protocol/attachments.ts";
import type { Handlers } from "../protocol/calls.ts";
import { ProblemError } from "../protocol/problems.ts";
import type { PROMPT_COMMANDS } from "../protocol/prompts.ts";
import { promptIn, promptOf } from "../session/prompts.ts";
import { speakerFor } from "../teams/speaker.ts";
import { AttachmentShelf } from "./attachment-shelf.ts";
import type { Backend } from "./backend.ts";

export function promptCommands({ window, dataFolder }: Backend): Handlers<typeof PROMPT_COMMANDS> {
  const shelf = new AttachmentShelf(dataFolder);
  let turns = 0;

  window.events.on("turnEnded", ({ outcome }) => window.show({ lastTurn: { count: ++turns, outcome } }));

  function storedPrompt(entryId: string | undefined): InputMessage | undefined {
    return promptIn(window.session.journal.entries.find(({ id }) => id === entryId));
  }

  function find(id: string): AttachedBlock | undefined {
    const [entryId, at] = id.split(":");
    return at ? storedPrompt(entryId)?.content.filter(isAttached)[Number(at)] : shelf.read(id);
  }

  function load({ id, name }: Attachment): AttachedBlock {
    const block = find(id);
    if (!block) throw new ProblemError("attachmentGone", { name });
    return block;
  }

  return {
    async send({ text, attachments = [] }) {
      const { kept } = await window.runTurn(async (session) =>
        (await speakerFor(session)).send(text, attachments.map(load)),
      );
      if (kept) for (const { id } of attachments) shelf.remove(id);
      return { kept };
    },
    async runCommand({ text }) {
      const isCommand = window.sessionIfOpen?.agent.input.isCommand(text) ?? false;
      if (isCommand) await window.session.send(text);
      return isCommand;
    },
    steer: async ({ wanted }) => window.session.activity.steer(wanted),
    retry: async () => void (await window.runTurn(async (session) => (await speakerFor(session)).retry())),
    stop: () => window.session.stop(),

    attachImage: async ({ bytes, ...image }) =>
      shelf.add({ type: "image", data: Buffer.from(bytes).toString("base64"), ...image }),
    attachText: ({ name, bytes }) => shelf.addText(name, Buffer.from(bytes)),
    discardAttachment: async ({ id }) => shelf.remove(id),
    async attachmentContent({ id }) {
      const block = find(id);
      return block ? contentOf(block) : null;
    },
    async readPrompt({ id }) {
      const prompt = storedPrompt(id);
      if (!prompt) throw new Error("That prompt is not part of this session");
      const attachments = prompt.content.filter(isAttached).map((block) => shelf.add(block));
      return { text: promptOf(id, prompt).text, attachments };
    },
  };
}
