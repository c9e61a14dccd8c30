import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { basename, join } from "node:path";
import { isAttached } from "../context/attachments.ts";
import { forkSessionFile } from "../pi/fork.ts";
import type { Handlers } from "../protocol/calls.ts";
import { ProblemError } from "../protocol/problems.ts";
import type { TREE_COMMANDS } from "../protocol/tree.ts";
import { Journal } from "../session/journal.ts";
import { promptIn, promptOf } from "../session/prompts.ts";
import type { Session, TurnResult } from "../session/session.ts";
import { tipAfter, turnNodes, turnOn, versionsIn } from "../session/tree.ts";
import { childrenFolder } from "../storage/children.ts";
import { speakerFor } from "../teams/speaker.ts";
import type { Backend } from "./backend.ts";

async function resend(session: Session, turnId: string, text: string | undefined): Promise<TurnResult> {
  const { prompt } = turnOn(session.journal.branch, turnId);
  const message = promptIn(prompt);
  if (!message) throw new ProblemError("entryGone");
  const { rewinder, seenFiles, agent } = session.parts;
  const speaker = await speakerFor(session);
  return speaker.send(text ?? promptOf(turnId, message).text, message.content.filter(isAttached), () => {
    rewinder.moveTo(prompt.parentId);
    seenFiles.clear();
    agent.refresh();
  });
}

export function treeCommands({ window, dataFolder }: Backend): Handlers<typeof TREE_COMMANDS> {
  const showVersions = (): void => window.show({ versions: versionsIn(window.session.journal.entries) });
  window.events.on("opened", showVersions).on("turnEnded", showVersions);
  const outputsOf = (file: string): string => join(dataFolder, "outputs", basename(file, ".jsonl"));
  const childrenOf = (file: string): string => childrenFolder(dataFolder, file);

  return {
    listTurns: async () => turnNodes(window.session.journal.entries),

    async goToEntry({ entryId }) {
      const { session } = window;
      const { branch, entries } = session.journal;
      if (branch.some(({ id }) => id === entryId)) return;
      await session.restore(async (rewinder) => rewinder.moveTo(tipAfter(entries, entryId)));
      session.builtin.startPrefill();
    },

    resend: async ({ turnId, text }) => ({
      kept: (await window.runTurn((session) => resend(session, turnId, text))).kept,
    }),

    async fork({ turnId, name }) {
      const { journal, workspace, activity, parts } = window.session;
      activity.requireIdle();
      const fork = new Journal(forkSessionFile(journal.file, workspace, turnOn(journal.branch, turnId).last.id));
      if (journal.settings) fork.add({ type: "settings", settings: journal.settings });
      if (name) fork.rename(name);
      parts.rewinder.handOverTo(fork);
      // Folded results and members' runs name these, and the fork may outlive its source.
      for (const folderOf of [outputsOf, childrenOf])
        if (existsSync(folderOf(journal.file)))
          await cp(folderOf(journal.file), folderOf(fork.file), { recursive: true });
      await window.slot.open({ file: fork.file });
    },
  };
}
