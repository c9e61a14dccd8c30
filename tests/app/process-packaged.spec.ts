import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { PhotonImage } from "@silvia-odwyer/photon-node";
import manifest from "../../package.json" with { type: "json" };
import { packageApp } from "../support/packaged-app.ts";
import { answers, button, count, ring, send, test } from "./fixtures.ts";
import {
  answer,
  createSampleProject,
  editSource,
  FIX,
  readSource,
  SOURCE,
  shell,
  TEST_COMMAND,
} from "./sample-project.ts";

const WIDE = 4000;

test("the packaged app does the main job outside the checkout", async ({ serve, launch }) => {
  test.skip(process.platform === "darwin", "There is no macOS package");
  test.slow();
  const workspace = createSampleProject();
  writeFileSync(join(workspace, "wide.png"), new PhotonImage(new Uint8Array(WIDE * 40 * 4), WIDE, 40).get_bytes());
  const grep = { calls: [{ name: "grep", args: { pattern: "percentOff = 0" } }] };
  const readImage = { calls: [{ name: "read", args: { path: "wide.png" } }] };
  const script = [grep, readSource, editSource, shell(TEST_COMMAND), readImage, answer];
  const server = await serve({ flavour: "llamacpp", script });
  const env = { KOCHAB_DISCOVERY: server.url };
  const { page, electronApp } = await launch({ executable: await packageApp(), workspace, env });

  await expect(page.getByText("m on llama.cpp")).toBeVisible();
  await send(page, "fix the failing test");
  await button(page, "Allow").click();
  await expect(answers(page)).toContainText("both tests pass");

  const last = server.requests[5];
  const [found, , , ran] = last.messages.filter(({ role }) => role === "tool");
  expect(found.text).toContain(SOURCE);
  expect(readFileSync(join(workspace, SOURCE), "utf8")).toContain(FIX);
  expect(ran.text).toContain("pass 2");
  // Only the packaged WebAssembly can have made it smaller.
  const [image] = last.messages.flatMap(({ images }) => images);
  expect(PhotonImage.new_from_base64(image).get_width()).toBeLessThan(WIDE);
  await expect(ring(page)).toContainText(`%${count(last.promptTokens + last.outputTokens)} / `);

  const { top, bundledTwice } = await electronApp.evaluate(({ app }, names) => {
    const { existsSync, readdirSync } = process.getBuiltinModule("node:fs");
    const root = app.getAppPath();
    return { top: readdirSync(root), bundledTwice: names.filter((name) => existsSync(`${root}/node_modules/${name}`)) };
  }, Object.keys(manifest.devDependencies));
  expect(top.sort()).toEqual(["dist", "node_modules", "package.json"]);
  expect(bundledTwice).toEqual([]);
});
