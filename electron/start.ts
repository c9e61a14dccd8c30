import { mkdirSync, mkdtempSync, rmdirSync } from "node:fs";
import { release, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { app, BrowserWindow, dialog, Menu } from "electron";
import { describeProblem, type Problem, toProblem } from "../runtime/protocol/problems.ts";
import { homeFolder, isPortable } from "../runtime/storage/data-folder.ts";
import { explained } from "../runtime/storage/database.ts";
import { Data } from "./data.ts";
import { serveDesktopCalls } from "./desktop-calls.ts";
import { log, logError } from "./log.ts";
import { wasStartedAtLogin } from "./login.ts";
import { Look } from "./look.ts";
import { lockDownPages, registerPageScheme, servePage } from "./page.ts";
import { Windows } from "./windows.ts";
import { wordsIn } from "./words.ts";

/** `kochab [DIR]`. Unpackaged, the first argument is the app itself. */
function folderArgument(argv: readonly string[], cwd: string): string | undefined {
  const folder = argv
    .slice(1)
    .filter((arg) => !arg.startsWith("-"))
    .at(app.isPackaged ? 0 : 1);
  return folder && resolve(cwd, folder);
}

/** Chromium takes a folder that it cannot write for a second launch, and would end without a word. */
function requireWritable(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    rmdirSync(mkdtempSync(join(folder, "probe-")));
  } catch (error) {
    // It needs some profile even to show the error.
    app.setPath("userData", mkdtempSync(join(tmpdir(), "kochab-")));
    throw explained(error, folder);
  }
}

async function start(): Promise<void> {
  const home = homeFolder();
  requireWritable(home);
  app.setPath("userData", join(home, "browser"));
  if (!app.requestSingleInstanceLock()) return app.quit();
  if (isPortable()) process.env.PI_CODING_AGENT_DIR = join(home, "pi");
  // The page sends the menus once it is up.
  Menu.setApplicationMenu(null);
  // The installer's id. Windows shows no notification without it.
  if (process.platform === "win32") app.setAppUserModelId("dev.kochab.app");
  registerPageScheme();

  await app.whenReady();
  const repairs: Problem[] = [];
  const data = new Data((problem) => repairs.push(problem));
  const look = new Look(data);
  const windows = new Windows(data, look);
  servePage(() => look.preferences);
  lockDownPages();
  serveDesktopCalls({ windows, look, data });
  const { teammates } = windows;
  if (wasStartedAtLogin()) teammates.start();
  // Otherwise they must not hold up the page.
  else app.once("web-contents-created", (_event, page) => page.once("did-stop-loading", () => teammates.start()));
  if (!teammates.exist) windows.restore(folderArgument(process.argv, process.cwd()));
  log(`Kochab ${app.getVersion()}, Electron ${process.versions.electron}, ${process.platform} ${release()}`);

  // Not the lock's `additionalData`: on Linux, Chinese text in it gets this instance killed as unresponsive.
  app.on("second-instance", (_event, argv, cwd) => windows.add(folderArgument(argv, cwd)));
  app.on("activate", () => BrowserWindow.getAllWindows().length === 0 && windows.add());
  app.on("window-all-closed", () => teammates.quitIfUnneeded());
  app.once("will-quit", (event) => {
    event.preventDefault();
    void windows.ended().then(() => app.exit());
  });
  for (const problem of repairs) {
    log(`problem: ${problem.code}`);
    const message = describeProblem(problem, look.words.problem);
    void dialog.showMessageBox({ type: "warning", title: "Kochab", message });
  }
}

process.on("uncaughtExceptionMonitor", logError);
start().catch(async (error: unknown) => {
  logError(error);
  await app.whenReady();
  dialog.showErrorBox("Kochab", describeProblem(toProblem(error), wordsIn(null).problem));
  app.exit(1);
});
