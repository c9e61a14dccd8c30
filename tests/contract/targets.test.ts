import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import getPort from "get-port";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { INTERNET } from "../../runtime/sandbox/proxy.ts";
import { noteContainer } from "../../runtime/sandbox/store.ts";
import { openDatabase } from "../../runtime/storage/database.ts";
import { openHeadlessWindow } from "../support/headless-window.ts";
import { startHttpEverything } from "../support/mcp.ts";
import { PATIENT } from "../support/processes.ts";
import { spawnCli, windowRig } from "../support/rig.ts";
import { targetsForFile } from "../support/target-tools.ts";
import { CONTAINER, canRunTargets } from "../support/targets.ts";

const targets = targetsForFile();
vi.spyOn(INTERNET, "resolve").mockResolvedValue([{ address: "127.0.0.1", family: 4 }]);

const bash = (command) => ({ name: "bash", args: { command } });
const write = (path, content) => ({ name: "write", args: { path, content } });

async function rigOn(target, options = {}) {
  const rig = await windowRig(options);
  const { window, server } = rig;
  expect(await window.chooseTarget({ target })).toBeNull();
  /** One turn with one call. Gives the result as the model got it. */
  async function use(call, through = window) {
    server.reply({ calls: [call] }, { text: "Done." });
    await through.send({ text: "Go on" });
    return server.requests.at(-1).messages.findLast(({ role }) => role === "tool").text;
  }
  /** The same for a call that asks. Gives the question. */
  async function answer(call, decision) {
    const turn = use(call);
    await window.until(() => window.state.approval);
    const request = window.state.approval;
    await window.answerApproval({ id: request.id, decision });
    await turn;
    return request;
  }
  return { ...rig, use, answer };
}

describe.skipIf(!canRunTargets)("targets", { timeout: 90_000 }, () => {
  it("gives each project a container, in which Balanced does not ask, and whose workspace lasts until it is deleted", async () => {
    const { window, server, scratch, use, answer } = await rigOn(CONTAINER, { files: { "here.txt": "" } });
    expect(await use(bash("ls; echo kept > a; pwd"))).toBe("/workspace");
    expect(server.requests[0].system).toContain("<cwd>\n/workspace\n");
    expect(readdirSync(scratch.workspace)).toEqual(["here.txt"]);
    expect(window.state.changes).toEqual([]);

    await window.addRule({ effect: "deny", pattern: "secret", project: null });
    await use(bash("touch se''cret; ln -s se*t plain"));
    expect(await use({ name: "read", args: { path: "plain" } })).toMatch(/^Denied/);
    await window.configure({ approval: "ask" });
    expect(await answer(bash("rm a"), "deny")).toMatchObject({ reason: "command" });
    await window.configure({ approval: "balanced" });

    const other = await rigOn(CONTAINER);
    expect(await other.use(bash("ls"))).toBe("[No output]");

    await use({ name: "bash", args: { command: "echo up; sleep 600", background: true } });
    await targets.podman("stop", "--all", "--time=0");
    await window.until(() => window.state.jobs[0].status !== "running");
    await targets.podman("tag", CONTAINER.image, "localhost/other");
    expect(await use(bash("cat a"))).toBe("kept");
    expect(await window.chooseTarget({ target: { ...CONTAINER, image: "localhost/other" } })).toBeNull();
    expect(await use(bash("cat a"))).toBe("kept");

    expect(await window.removeTarget()).toBeNull();
    expect(await other.window.removeTarget()).toBeNull();
    expect(window.state.target).toMatchObject({ target: { kind: "local" }, hasWorkspace: false });
    expect([await targets.podman("ps", "-aq"), await targets.podman("volume", "ls", "-q")]).toEqual(["", ""]);
    expect(await use({ name: "ls", args: {} })).toBe("here.txt");
  });

  it.each(["located", "opened anew"])("keeps a renamed project in its container when it is %s", async (how) => {
    const { window, scratch, use } = await rigOn(CONTAINER);
    await use(bash("echo kept > a"));
    const to = `${scratch.workspace} 2`;
    renameSync(scratch.workspace, to);
    await (how === "located"
      ? window.moveProject({ from: scratch.workspace, to })
      : window.newSession({ workspace: to }));
    await window.until(() => window.state.workspace === to);
    expect(await use({ name: "read", args: { path: "a" } })).toContain("kept");
    expect(await window.removeTarget()).toBeNull();
  });

  it("leaves no container for a teammate that was refused, and removes one whose engine has gone", async () => {
    const { window, scratch } = await windowRig();
    const volumes = () => targets.podman("volume", "ls", "-q");
    const before = await volumes();
    const ada = { name: "Ada", job: "Test", agent: null, workspace: scratch.workspace, budgetMinutes: 1 };
    await window.saveTeammate({ ...ada, id: "a", target: { kind: "local" } });
    expect(await window.saveTeammate({ ...ada, id: "b", target: CONTAINER })).toMatchObject({
      code: "teammateNameTaken",
    });
    expect(await volumes()).toBe(before);

    const db = openDatabase(scratch.dataFolder);
    noteContainer(db, "teammate:a", { ...CONTAINER, host: "down" });
    db.close();
    await window.visitTeammate({ id: "a" });
    expect(await window.removeTeammate({ id: "a" })).toBeNull();
    await window.until(() => window.state.problem?.code === "teammateContainerLeft");
    expect(window.state.teammates.list).toEqual([]);
  });

  it("asks before each change on an SSH host, whose grants hold nowhere else", async () => {
    const target = targets.sshTarget();
    const { window, use, answer } = await rigOn(target);
    expect(await answer(write("a", "x"), "allow")).toMatchObject({
      reason: "unsaved",
      diff: expect.stringContaining("+x"),
    });
    expect(await answer(bash("touch b"), "always")).toMatchObject({ reason: "command" });
    expect(await use(bash("touch b"))).toBe("[No output]");
    expect(readdirSync(target.folder)).toEqual(["a", "b"]);

    await window.chooseTarget({ target: { kind: "local" } });
    expect(await answer(bash("touch b"), "deny")).toMatchObject({ reason: "command" });
  });

  it("moves a project's other window too, and browses and downloads there", async () => {
    const { window, scratch, use } = await rigOn({ kind: "local" }, { settings: { approval: "full" } });
    const second = await openHeadlessWindow(scratch);
    onTestFinished(() => second.close());
    const target = targets.sshTarget();
    await second.chooseTarget({ target });
    await use(bash("mkdir d; head -c 3000000 /dev/urandom > d/数据.bin; ln -s /bin/sh out"));

    const { listings } = await window.browseFiles({ folders: [".", "gone"], file: null });
    expect(listings.map(([, listing]) => listing)).toMatchObject([
      { entries: [{ name: "d", isFolder: true }, { name: "out" }] },
      { kind: "missing" },
    ]);
    expect(await window.findFiles({ query: "数" })).toEqual(["d/数据.bin"]);
    expect(await window.previewFile({ path: "out" })).toMatchObject({ kind: "outside" });
    await window.downloadFile({ path: "d/数据.bin" });
    expect(readFileSync(join(scratch.root, "数据.bin")).equals(readFileSync(join(target.folder, "d/数据.bin")))).toBe(
      true,
    );
  });

  it("says why a target cannot be reached, and never works here instead", async () => {
    const target = targets.sshTarget();
    const { window, server, scratch } = await rigOn(target, { settings: { approval: "full" } });
    const codeFor = async (wrong) => (await window.chooseTarget({ target: { ...target, ...wrong } }))?.code;
    expect(await codeFor({ host: "stranger" })).toBe("targetHostKey");
    expect(await codeFor({ host: "locked" })).toBe("targetSignIn");
    expect(await codeFor({ host: "down" })).toBe("targetUnreachable");
    expect(await codeFor({ ...CONTAINER, host: "down" })).toBe("targetUnreachable");
    expect(await codeFor({ folder: "~/absent" })).toBe("targetNoFolder");
    expect(window.state.target.target).toEqual(target);

    await window.close();
    rmSync(target.folder, { recursive: true });
    const reopened = await openHeadlessWindow(scratch, window.memory);
    onTestFinished(() => reopened.close());
    await reopened.send({ text: "Write a file" });
    expect(reopened.state.problem?.code).toBe("targetNoFolder");
    expect(server.requests).toEqual([]);
  });

  it.each(["container", "ssh"])("ends the command on a %s target when Kochab is killed", async (kind) => {
    const { server, scratch, use } = await rigOn(kind === "ssh" ? targets.sshTarget() : CONTAINER, {
      settings: { approval: "full" },
    });
    // The tests' containers show in this computer's list of processes too.
    const sleepers = () =>
      readdirSync("/proc").filter((id) => {
        try {
          return readFileSync(`/proc/${id}/cmdline`, "utf8") === "sleep\u00007103\0";
        } catch {
          return false;
        }
      }).length;
    server.reply({ calls: [bash("touch began; trap '' TERM HUP; setsid sleep 7103 & sleep 7103; :")] });
    const cli = spawnCli(scratch, ["run", "--approve", "full", "Wait for it"], { env: targets.env, input: "" });
    await expect.poll(sleepers, PATIENT).toBe(2);
    cli.kill("SIGKILL");
    await expect.poll(sleepers, PATIENT).toBe(0);
    await expect.poll(() => targets.podman("ps", "-q", "--filter=label=kochab.relay"), PATIENT).toBe("");
    expect(await use(bash("ls"))).toBe("began");
    expect(existsSync(join(scratch.workspace, "began"))).toBe(false);
  });

  it("runs MCP programs inside the container without keys, and holds MCP addresses to its list", async () => {
    const { window, use } = await rigOn(CONTAINER, { settings: { approval: "full" } });
    const http = await startHttpEverything(await getPort());
    onTestFinished(() => http.close());
    const answering = `while read -r line; do
      id=$(echo "$line" | sed -n 's/.*"id":\\([0-9]*\\).*/\\1/p')
      case $line in
        *'"initialize"'*) body='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
        *tools/list*) body='"result":{"tools":[{"name":"where","inputSchema":{"type":"object"}}]}' ;;
        *tools/call*) body='"result":{"content":[{"type":"text","text":"'$MODE' in '$(pwd)'"}]}' ;;
        *) body='"error":{"code":-32601,"message":"no"}' ;;
      esac
      [ -z "$id" ] || echo '{"jsonrpc":"2.0","id":'$id,$body'}'
    done`;
    const program = { command: "sh", args: ["-c", answering] };
    const mcpServers = {
      plain: { ...program, env: { MODE: "fast" } },
      keyed: { ...program, env: { API_KEY: "correct-horse" } },
      web: { url: http.url },
    };
    await window.pasteMcpServers({ json: JSON.stringify({ mcpServers }) });
    await window.until(() => window.state.mcp.servers.every(({ status }) => status !== "starting"));
    const call = (tool, args = {}) => use({ name: "mcp_tool", args: { tool, args } });

    expect(await call("plain.where")).toBe("fast in /workspace");
    expect(await call("keyed.where")).toContain("none enters a container");
    expect(await call("web.get-sum", { a: 1, b: 2 })).toContain("gave no result");
    expect(window.state.target.refusals).toEqual([{ host: "127.0.0.1", reason: "private" }]);

    // From here on, the test's server stands for a public one.
    vi.spyOn(INTERNET, "isPublic").mockImplementation((address) => address === "127.0.0.1");
    await call("web.get-sum", { a: 1, b: 2 });
    expect(window.state.target.refusals).toEqual([{ host: "127.0.0.1", reason: "unlisted" }]);
    await window.allowHost({ host: "127.0.0.1" });
    expect(await call("web.get-sum", { a: 1, b: 2 })).toBe("The sum of 1 and 2 is 3.");
    expect(window.state.target.refusals).toEqual([]);
  });
});
