import { join } from "node:path";
import type { Commands } from "../../runtime/protocol/commands.ts";
import type { Credential, WindowMemory } from "../../runtime/protocol/host.ts";
import { itemsAfter, stateAfter, WindowEvent, WindowState } from "../../runtime/protocol/state.ts";
import type { TranscriptItem } from "../../runtime/protocol/transcript.ts";
import { createFetch } from "../../runtime/providers/network.ts";
import { startBackend } from "../../runtime/window/commands.ts";
import type { Scratch } from "./scratch.ts";

/** A window's whole backend in this process, seen only through its commands and events, as the page sees it. */
export interface HeadlessWindow extends Commands {
  readonly state: WindowState;
  readonly items: TranscriptItem[];
  readonly events: WindowEvent[];
  /** Pass it to `openHeadlessWindow` to reopen the window. */
  readonly memory: WindowMemory;
  /** Resolves once the events so far make `condition` true. */
  until(condition: () => unknown): Promise<void>;
  close(): Promise<void>;
}

export async function openHeadlessWindow(scratch: Scratch, remembered?: WindowMemory): Promise<HeadlessWindow> {
  Object.assign(process.env, scratch.env);
  const credentials = new Map<string, Credential | null>();
  const events: WindowEvent[] = [];
  let memory = remembered ?? { workspace: scratch.workspace, sessionFile: null, settings: null };
  let state = { run: null, context: null };
  let items: TranscriptItem[] = [];
  let nextBatch = Promise.withResolvers<void>();

  const { window, commands } = await startBackend(
    {
      start: async () => ({ dataFolder: scratch.dataFolder, memory, restarted: false }),
      remember: async (now) => {
        memory = now;
      },
      showSession: async () => false,
      readCredential: async (url) => credentials.get(url) ?? null,
      writeCredential: async ({ url, credential }) => void credentials.set(url, credential),
      credentialsPersist: async () => false,
      resolveProxy: async () => null,
      askWhereToSave: async (name) => join(scratch.root, name),
      watchTeammate: async () => {},
      openBrowser: async () => {},
    },
    createFetch(async () => null),
  );

  window.feed.attach((batch) => {
    for (const event of batch.map((each) => WindowEvent.parse(structuredClone(each)))) {
      events.push(event);
      state = stateAfter(state, event);
      items = itemsAfter(items, event);
    }
    nextBatch.resolve();
    nextBatch = Promise.withResolvers();
  });

  return {
    ...commands,
    events,
    get state() {
      return WindowState.parse(state);
    },
    get items() {
      return items;
    },
    get memory() {
      return memory;
    },
    async until(condition) {
      while (!condition()) await nextBatch.promise;
    },
    close: () => window.close(),
  };
}
