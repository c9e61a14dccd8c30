import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import type { Reply } from "../support/scripted-server/index.ts";
import { after, call, outsider, runOf, say, teamRig, write } from "../support/team-rig.ts";

test("a command and a file tool that change one file are reported, and rewind to before both", async () => {
  const script = `import fs from "node:fs";
    fs.writeFileSync("x.txt", "Ann");
    setInterval(() => fs.existsSync("y.txt") && process.exit(), 20);`;
  const changed = () => vi.waitUntil(() => read("x.txt") === "Ann", 20_000);
  const { window, asked, read } = await teamRig(
    {
      Lead: [say("@Ann a\n@Bob b"), say("Done.")],
      Ann: [call(process.platform === "win32" ? "powershell" : "bash", { command: "node slow.mjs" }), say("ok")],
      Bob: [
        call("read", { path: "x.txt" }),
        after(changed, write("x.txt", "Bob")),
        call("read", { path: "x.txt" }),
        write("x.txt", "Bob"),
        write("y.txt", "y"),
        say("ok"),
      ],
    },
    { agents: { Lead: { approval: "full" }, Ann: { approval: "full" } } },
    { files: { "x.txt": "old", "slow.mjs": script }, settings: { approval: "full" } },
  );
  await window.send({ text: "Go" });
  expect(runOf(window, "Ann")?.clashes).toContainEqual({ path: "x.txt", agent: "Bob" });
  expect(asked("Lead")[1]?.messages.at(-1)?.text).toContain("have it checked: x.txt (Ann)");
  await window.rewind({ turnId: window.items[0]?.id ?? "", files: true, conversation: false, onConflict: "overwrite" });
  expect(read("x.txt")).toBe("old");
});

test("a conclusion that cannot be saved is reported, and stays in the conversation", async () => {
  const lines = { Lead: [say("@Ann a"), say("Done.")], Ann: [say("A")] };
  const { window } = await teamRig(lines, {}, { files: { ".kochab": "a file" } });
  await window.send({ text: "Go" });
  expect(window.items.slice(-2)).toMatchObject([{ text: "Done." }, { problem: { code: "artifactNotSaved" } }]);
  expect(await window.listArtifacts()).toEqual([]);
});

test("what the user saves while an outside member works is never taken back unasked", async () => {
  const wait = `fs.writeFileSync("own.txt", "Out"); setInterval(() => fs.existsSync("end") && process.exit(), 20)`;
  const saved = Promise.withResolvers<Reply>();
  const edit = (path: string) => call("edit", { path, oldText: "old", newText: "Ann" });
  const { window, scratch, read } = await teamRig(
    { Lead: [say("@Out a\n@Ann b"), say("Done.")], Ann: [() => saved.promise, edit("hers.txt"), say("ok")] },
    { agents: { Out: outsider(wait) } },
    { files: { "both.txt": "old", "hers.txt": "old", "mine.txt": "old" } },
  );
  const at = (path: string) => join(scratch.workspace, path);
  const sent = window.send({ text: "Go" });
  await vi.waitUntil(() => existsSync(at("own.txt")), 20_000);
  for (const path of ["both.txt", "mine.txt"]) writeFileSync(at(path), "old, and mine");
  saved.resolve(edit("both.txt"));
  await window.until(() => runOf(window, "Ann")?.state === "done");
  writeFileSync(at("end"), "");
  await sent;

  const turnId = window.items[0]?.id ?? "";
  for (const path of ["both.txt", "mine.txt", "hers.txt"])
    await window.revertChange({ turnId, path, onConflict: "ask" });
  expect(["both.txt", "mine.txt", "hers.txt"].map(read)).toEqual(["Ann, and mine", "old, and mine", "old"]);
});
