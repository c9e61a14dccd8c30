import { stat } from "node:fs/promises";
import { listSessions, shelve } from "../library/catalog.ts";
import { readBranch, readTranscript } from "../library/files.ts";
import { recentPrompts, search } from "../library/search.ts";
import type { Handlers } from "../protocol/calls.ts";
import type { LIBRARY_COMMANDS } from "../protocol/library.ts";
import { attachmentsIn } from "../session/prompts.ts";
import { projectPaths, removeProject } from "../storage/projects.ts";
import type { Backend } from "./backend.ts";
import { Library } from "./library.ts";

export function libraryCommands(backend: Backend): Handlers<typeof LIBRARY_COMMANDS> {
  const { window, db } = backend;
  const library = new Library(backend);
  return {
    async listProjects() {
      // Not before: by now the window is up, so indexing takes nothing from its start.
      library.follow();
      return projectPaths(db).map((path) => ({ path, isCurrent: library.isCurrent(path) }));
    },
    listSessions: async ({ list, limit }) => listSessions(db, list, limit),
    async missingProjects() {
      const missing: string[] = [];
      // One at a time, or drives that are down could hold every thread that reads files.
      for (const path of projectPaths(db)) await stat(path).catch(() => missing.push(path));
      return missing;
    },
    async removeProject({ workspace }) {
      removeProject(db, workspace);
      await library.changed();
    },
    moveProject: ({ from, to }) => library.moveProject(from, to),

    async newSession(source) {
      await window.slot.open(source);
      await library.changed();
    },
    async openSession({ file }) {
      if (!library.isOpen(file)) await window.slot.open({ file });
    },
    renameSession: ({ file, name }) => library.rename(file, name),
    async shelveSession({ file, shelf }) {
      shelve(db, file, shelf);
      await library.changed();
    },
    deleteSession: ({ file }) => library.delete(file),
    undoDelete: () => library.undoDelete(),
    emptyTrash: () => library.emptyTrash(),
    async readSession({ file }) {
      const [items, branch] = await Promise.all([readTranscript(file), readBranch(file)]);
      return { items, contents: Object.fromEntries(branch.flatMap(attachmentsIn)) };
    },
    recentPrompts: async () => (window.sessionIfOpen ? recentPrompts(db, window.session.workspace) : []),
    searchSessions: async ({ query }) => search(db, query),
  };
}
