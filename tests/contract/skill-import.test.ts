import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import * as fc from "fast-check";
import { strToU8, type Zippable, zipSync } from "fflate";
import iconv from "iconv-lite";
import { beforeEach, expect, it, onTestFinished, vi } from "vitest";
import type { SkillSource } from "../../runtime/protocol/resources.ts";
import { importSkills, removeSkill } from "../../runtime/resources/import-skills.ts";
import { linkFolder } from "../support/links.ts";
import { makeScratch, type Scratch } from "../support/scratch.ts";
import { hasProgram } from "../support/shell.ts";

const skill = (name: string, body = "") =>
  strToU8(`---\r\nname: ${name}\r\ndescription: About ${name}.\r\n---\r\n${body}`);
const zip = (files: Zippable) => ({ kind: "zip" as const, name: "pack.zip", bytes: zipSync(files) });
const run = (source: SkillSource, replace = false) => importSkills(source, replace, new AbortController().signal);
const failure = (code: string) => ({ status: "failed", problem: { code } });

let scratch: Scratch;
const skills = (...path: string[]) => join(scratch.agentFolder, "skills", ...path);

beforeEach(() => {
  scratch = makeScratch();
  for (const [name, value] of Object.entries(scratch.env)) vi.stubEnv(name, value);
  return () => {
    vi.unstubAllEnvs();
    scratch.remove();
  };
});

it("imports each skill of a folder, replaces one only when told to, and removes it", async () => {
  const source = { kind: "folder", path: scratch.workspace } as const;
  scratch.write({
    "a/SKILL.md": skill("tea", "old"),
    "a/资料/x.txt": "x",
    "deep/b/SKILL.md": skill("jam"),
    "README.md": "",
  });
  expect(await run(source)).toEqual({ status: "imported", names: ["tea", "jam"] });
  expect(readFileSync(skills("tea", "资料", "x.txt"), "utf8")).toBe("x");

  scratch.write({ "a/SKILL.md": skill("tea", "new") });
  expect(await run(source)).toEqual({ status: "conflict", names: ["tea", "jam"] });
  expect(readFileSync(skills("tea", "SKILL.md"), "utf8")).toContain("old");
  await run(source, true);
  expect(readFileSync(skills("tea", "SKILL.md"), "utf8")).toContain("new");
  await removeSkill(skills("tea", "SKILL.md"));
  expect(readdirSync(skills())).toEqual(["jam"]);
});

it("neither replaces nor removes a skill that the user made", async () => {
  scratch.write({ "../pi/skills/tea/SKILL.md": skill("tea", "mine") });
  expect(await run(zip({ "SKILL.md": skill("tea") }), true)).toMatchObject(failure("skillNotImported"));
  await expect(removeSkill(skills("tea", "SKILL.md"))).rejects.toThrow("not imported");
  expect(readFileSync(skills("tea", "SKILL.md"), "utf8")).toContain("mine");
});

it("reads the GBK names and backslashes that Windows writes", async () => {
  const bytes = Buffer.from(zip({ "tea\\SKILL.md": skill("tea"), "tea\\NAME.txt": strToU8("x") }).bytes);
  for (let at = bytes.indexOf("NAME"); at >= 0; at = bytes.indexOf("NAME")) iconv.encode("说明", "gbk").copy(bytes, at);
  await run({ kind: "zip", name: "技能.zip", bytes });
  expect(readdirSync(skills("tea"))).toContain("说明.txt");
});

it.each(["gbk", "utf-16", "utf-8"])("imports a SKILL.md saved as %s", async (encoding) => {
  const text = "---\r\nname: tea\r\ndescription: 用户想要泡茶的时候，请使用这个技能。\r\n---\r\n";
  const outcome = await run(zip({ "SKILL.md": iconv.encode(text, encoding, { addBOM: true }) }));
  expect(outcome).toEqual({ status: "imported", names: ["tea"] });
  expect(readFileSync(skills("tea", "SKILL.md"), "utf8")).toContain(text);
});

it.each<[string, string, () => Zippable]>([
  ["a path that climbs out", "importUnsafe", () => ({ "../../../../out": strToU8("") })],
  ["a drive", "importUnsafe", () => ({ "C:\\out": strToU8("") })],
  ["a link", "importUnsafe", () => ({ "a/link": [strToU8("SKILL.md"), { os: 3, attrs: 0o120777 << 16 }] })],
  ["too many bytes", "importTooLarge", () => ({ big: [new Uint8Array(101 * 2 ** 20), { level: 0 }] })],
  [
    "too many entries",
    "importTooLarge",
    () => Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`d${n}`, {}])),
  ],
  ["a skill with no description", "skillInvalid", () => ({ "b/SKILL.md": strToU8("# Title") })],
  ["two skills of one name", "skillTwice", () => ({ "b/SKILL.md": skill("tea") })],
])("writes nothing of a ZIP with %s", async (_name, code, files) => {
  expect(await run(zip({ "a/SKILL.md": skill("tea"), ...files() }))).toMatchObject(failure(code));
  expect(readdirSync(scratch.agentFolder, { recursive: true })).toEqual(["skills"]);
});

it("imports a damaged ZIP's text intact or not at all", async () => {
  const text = skill("tea", "Steep for three minutes.");
  const { bytes } = zip({ "SKILL.md": [text, { level: 0, mtime: "2020-01-01" }] });
  const damage = fc.asyncProperty(fc.nat(bytes.length - 1), fc.integer({ min: 1, max: 255 }), async (at, bits) => {
    const outcome = await run({ kind: "zip", name: "a.zip", bytes: bytes.with(at, bytes[at] ^ bits) }, true);
    if (outcome.status === "failed") expect(outcome.problem.code).not.toBe("importFailed");
    else expect(readFileSync(skills("tea", "SKILL.md")).equals(text)).toBe(true);
  });
  await fc.assert(damage, { seed: 1, numRuns: 150 });
});

it("refuses a folder with no skill, or with a link in one", async ({ skip }) => {
  const source = { kind: "folder", path: scratch.workspace } as const;
  expect(await run(source)).toMatchObject(failure("noSkillFound"));
  scratch.write({ "SKILL.md": skill("tea") });
  mkdirSync(join(scratch.root, "elsewhere"));
  linkFolder(join(scratch.root, "elsewhere"), join(scratch.workspace, "link"), skip);
  expect(await run(source)).toMatchObject(failure("importUnsafe"));
  expect(readdirSync(skills())).toEqual([]);
});

/** Serves the project by Git's smart HTTP protocol at /me/skills, and asks for a password anywhere else. */
async function serveRepository(): Promise<string> {
  const git = execa({ cwd: scratch.workspace });
  await git`git init --initial-branch=main`;
  await git`git add .`;
  await git`git -c user.name=Test -c user.email=test@example.com commit --message=Skills`;
  const server = createServer(async (request, response) => {
    if (!request.url?.startsWith("/me/skills/")) return response.writeHead(401, { "WWW-Authenticate": "Basic" }).end();
    const lists = request.method === "GET";
    response.setHeader("Content-Type", `application/x-git-upload-pack-${lists ? "advertisement" : "result"}`);
    if (lists) response.write("001e# service=git-upload-pack\n0000");
    const options = { input: request, encoding: "buffer", stripFinalNewline: false, reject: false } as const;
    return response.end(
      (await git(options)`git upload-pack --stateless-rpc ${lists ? ["--advertise-refs"] : []} .`).stdout,
    );
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

it.runIf(hasProgram("git"))("imports a repository or one folder of it, and never waits for a password", async () => {
  scratch.write({ "skills/my tea/SKILL.md": skill("tea"), "skills/jam/SKILL.md": skill("jam") });
  const origin = await serveRepository();
  const from = (path: string) => run({ kind: "git", url: origin + path }, true);
  expect(await from("/me/skills/tree/main/skills/my%20tea")).toEqual({ status: "imported", names: ["tea"] });
  expect(await from("/me/skills")).toEqual({ status: "imported", names: ["jam", "tea"] });
  expect(await from("/me/private")).toMatchObject(failure("gitFailed"));
  expect(readdirSync(skills())).toEqual(["jam", "tea"]);

  vi.stubEnv("PATH", scratch.root);
  expect(await from("/me/skills")).toMatchObject(failure("gitMissing"));
});

it.each(["--version", "ext::true", "ssh://-V/x", "a folder"])("does not hand %s to Git", async (url) => {
  expect(await run({ kind: "git", url })).toMatchObject(failure("gitUrlInvalid"));
});
