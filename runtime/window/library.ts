import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { moveRoot } from "../checkpoints/database.ts";
import { filesOfProject, listedSession, sessionKey } from "../library/catalog.ts";
import { asOnlyWriter, rehome, renameStored } from "../library/files.ts";
import { Follower } from "../library/follower.ts";
import { SessionIndex } from "../library/session-index.ts";
import { Trash } from "../library/trash.ts";
import { requireFolder, sessionsRoot } from "../pi/session-file.ts";
import type { ListedSession } from "../protocol/library.ts";
import { messageOf, ProblemError, toProblem } from "../protocol/problems.ts";
import { copyPlacement, projectTargetKey } from "../sandbox/store.ts";
import type { Session } from "../session/session.ts";
import { projectKey, rememberProject, removeProject } from "../storage/projects.ts";
import { copyRules } from "../storage/rules.ts";
import type { Backend } from "./backend.ts";

/** One window's view of all sessions, and the changes to them that may touch the open one. */
export class Library {
  readonly #backend: Backend;
  readonly #index: SessionIndex;
  readonly #follower: Follower;
  readonly #trash: Trash;
  #revision = 0;
  #lastLeaf: string | undefined;

  constructor(backend: Backend) {
    const { window, db, dataFolder } = backend;
    this.#backend = backend;
    this.#index = new SessionIndex(db);
    this.#trash = new Trash(db, dataFolder);
    this.#follower = new Follower({
      index: this.#index,
      root: sessionsRoot(),
      dataFolder,
      isBusy: () => this.#open?.activity.isBusy ?? false,
      onStray: (file) => this.#trash.eraseIfAbandoned(file),
      onChange: () => {
        this.#publish();
        this.#catchUpWithPi();
      },
      onError: (error) => window.showProblem({ code: "libraryFailed", params: { detail: messageOf(error) } }),
    });
    window.events.on("opened", ({ journal }) => {
      this.#publish();
      this.#follower.notice(journal.file);
    });
    window.events.on("turnEnded", () => this.#open && this.#follower.notice(this.#open.journal.file));
    window.onClose(() => Promise.all([this.#follower.close(), this.#trash.empty()]));
  }

  follow(): void {
    this.#follower.start();
  }

  isCurrent(workspace: string): boolean {
    return this.#open !== undefined && projectKey(this.#open.workspace) === projectKey(workspace);
  }

  isOpen(file: string): boolean {
    return this.#open !== undefined && sessionKey(this.#open.journal.file) === sessionKey(file);
  }

  /** Shows a change in this window at once, and then in the others. */
  async changed(...files: string[]): Promise<void> {
    for (const file of files) await this.#index.update(file);
    this.#publish();
    await this.#follower.ring();
  }

  async rename(file: string, name: string): Promise<void> {
    const { window, dataFolder } = this.#backend;
    await this.#require(file);
    if (this.isOpen(file)) window.session.journal.rename(name);
    else await asOnlyWriter(dataFolder, file, () => renameStored(file, name));
    await this.changed(file);
  }

  async delete(file: string): Promise<void> {
    const { title, workspace } = await this.#require(file);
    const wasOpen = this.isOpen(file);
    const { window } = this.#backend;
    if (wasOpen) await (existsSync(workspace) ? window.slot.open({ workspace }) : window.slot.empty());
    await this.#trash.add({ file, title, wasOpen });
    await this.changed(file);
  }

  async undoDelete(): Promise<void> {
    const restored = await this.#trash.restoreLatest();
    if (!restored) return;
    await this.changed(restored.file);
    const isOnBlankSession = this.#open && !this.#open.journal.isStored && !this.#open.activity.isBusy;
    if (restored.wasOpen && isOnBlankSession) await this.#backend.window.slot.open({ file: restored.file });
  }

  async emptyTrash(): Promise<void> {
    await this.#trash.empty();
    this.#publish();
  }

  async moveProject(from: string, to: string): Promise<void> {
    const { window, db, dataFolder } = this.#backend;
    const workspace = requireFolder(to);
    const files = filesOfProject(db, from);
    const openFile = files.find((file) => this.isOpen(file));
    copyPlacement(db, projectTargetKey(from), projectTargetKey(workspace));
    if (this.isCurrent(from)) await window.slot.open({ workspace });
    // Not its trust: the folder that was picked may hold other code, so that question is asked again.
    copyRules(db, from, workspace);
    moveRoot(join(dataFolder, "checkpoints"), from, realpathSync.native(workspace));
    for (const file of files) {
      const moved = await asOnlyWriter(dataFolder, file, () => rehome(file, workspace));
      await this.#index.update(file);
      await this.#index.update(moved);
      if (file === openFile) await window.slot.open({ file: moved });
    }
    removeProject(db, from);
    rememberProject(db, workspace);
    await this.changed();
  }

  get #open(): Session | undefined {
    const { window } = this.#backend;
    return window.sessionIfOpen;
  }

  /** Only a session is ever renamed or deleted, whatever path is asked for. */
  async #require(file: string): Promise<ListedSession> {
    await this.#index.update(file);
    const session = listedSession(this.#backend.db, file);
    if (session) return session;
    this.#publish();
    throw new ProblemError("sessionGone", { path: file });
  }

  #publish(): void {
    const { window, db } = this.#backend;
    const stored = this.#open && listedSession(db, this.#open.journal.file);
    window.show({
      library: {
        revision: ++this.#revision,
        title: stored?.title || null,
        shelf: stored?.shelf ?? null,
        unindexed: this.#follower.unindexed,
        deleted: this.#trash.latest?.title ?? null,
        trash: this.#trash.files,
      },
    });
  }

  /** Pi takes no lock. Without this, the next prompt would branch off from before what Pi has added. */
  #catchUpWithPi(): void {
    const { window } = this.#backend;
    const session = this.#open;
    const leaf = session && this.#index.leafOf(session.journal.file);
    if (!leaf || leaf === this.#lastLeaf || session.activity.isBusy) return;
    this.#lastLeaf = leaf;
    if (!session.journal.isStored || session.journal.entries.some(({ id }) => id === leaf)) return;
    window.slot.reopen().catch((error) => window.showProblem(toProblem(error)));
  }
}
