import { mkdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import iconv from "iconv-lite";
import { expect, it } from "vitest";
import { bestMatches } from "../../runtime/files/file-finder.ts";
import { MAX_IMAGE_BYTES, MAX_TEXT_BYTES, MAX_TEXT_LINES } from "../../runtime/protocol/files.ts";
import { linkFolder } from "../support/links.ts";
import { windowRig } from "../support/rig.ts";

async function project(files) {
  const { window, scratch } = await windowRig({ files });
  return { window, at: (path) => join(scratch.workspace, path) };
}

it("finds files by name before folder, and leaves ignored ones out", async () => {
  const names = ["cart/index.ts", "src/my-cart.ts", "src/Cart.ts", "src/chart.ts", "dist/cart.js", "文档/报告 2024.md"];
  const { window } = await project({ ...Object.fromEntries(names.map((name) => [name, ""])), ".gitignore": "dist" });
  const find = (query) => window.findFiles({ query });
  expect(await find("cart")).toEqual(["src/Cart.ts", "src/my-cart.ts", "cart/index.ts", "src/chart.ts"]);
  expect(await find("src\\my")).toEqual(["src/my-cart.ts"]);
  expect(await find("报24")).toEqual(["文档/报告 2024.md"]);
  expect(await find("")).toHaveLength(6);
});

it("matches exactly the paths that hold the query's letters in order", async () => {
  const word = (letters) => fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 6 });
  const property = fc.property(fc.uniqueArray(word("abC/"), { maxLength: 40 }), word("abc"), (paths, query) => {
    const inOrder = new RegExp([...query].join(".*"), "i");
    expect(bestMatches(paths, query).sort()).toEqual(paths.filter((path) => inOrder.test(path)).sort());
  });
  await fc.assert(property, { seed: 1 });
});

it("locates a file by its path, or by an end that only one file has", async () => {
  const { window, at } = await project({ "src/a.ts": "", "src/index.ts": "", "lib/index.ts": "", "~": "" });
  const paths = ["./src/a.ts", at("src/a.ts"), "a.ts", "~", "index.ts", "src", "b.ts"];
  const located = await Promise.all(paths.map((path) => window.locateFile({ path })));
  expect(located).toEqual(["src/a.ts", "src/a.ts", "src/a.ts", "~", null, null, null]);
});

it("shows nothing outside the project, by a path or by a link", async ({ skip }) => {
  const { window, at } = await project({});
  mkdirSync(at("../beside"));
  writeFileSync(at("../beside/notes.txt"), "private");
  linkFolder(at("../beside"), at("link"), skip);
  for (const path of ["../beside/notes.txt", at("../beside/notes.txt"), "link/notes.txt"]) {
    expect(await window.locateFile({ path })).toBeNull();
    expect(await window.previewFile({ path })).toMatchObject({ kind: "outside" });
    const { listings } = await window.browseFiles({ folders: [dirname(path)], file: null });
    expect(listings[0][1].kind).toBe("outside");
  }
});

it("previews text as people save it", async () => {
  const text = "// 计算订单的总价，并且四舍五入到分\nconst total = 1;\n";
  const crlf = text.replaceAll("\n", "\r\n");
  const files = {
    "utf-8": `\uFEFF${crlf}`,
    "utf-16le": iconv.encode(crlf, "utf-16le", { addBOM: true }),
    gbk: iconv.encode(text.replaceAll("\n", "\r"), "gbk"),
  };
  const { window } = await project(files);
  for (const encoding of Object.keys(files)) {
    expect(await window.previewFile({ path: encoding })).toMatchObject({ text, encoding, isCut: false });
  }
});

it("says which limit a file is past", async () => {
  const { window, at } = await project({
    "wide.txt": "汉".repeat(MAX_TEXT_BYTES),
    "full.txt": "x\n".repeat(MAX_TEXT_LINES),
    "long.txt": "x\n".repeat(MAX_TEXT_LINES + 1),
    "app.exe": Buffer.alloc(9),
    "scan.PNG": "",
  });
  truncateSync(at("scan.PNG"), MAX_IMAGE_BYTES + 1);
  const preview = (path) => window.previewFile({ path });
  const wide = await preview("wide.txt");
  expect([wide.isCut, wide.text.length, wide.text.at(-1)]).toEqual([true, Math.floor(MAX_TEXT_BYTES / 3), "汉"]);
  expect([(await preview("full.txt")).isCut, (await preview("long.txt")).isCut]).toEqual([false, true]);
  const kinds = await Promise.all(["app.exe", "scan.PNG", "gone.txt", "."].map(preview));
  expect(kinds.map(({ kind }) => kind)).toEqual(["binary", "hugeImage", "missing", "unreadable"]);
});

it("lists folders first, and follows one that is replaced", async () => {
  const { window, at } = await project({ "src/a10.ts": "", "src/a2.ts": "", "src/z/b.ts": "" });
  async function names() {
    const { listings } = await window.browseFiles({ folders: [".", "src"], file: null });
    return listings[1][1].entries.map(({ name }) => name);
  }
  async function after(change) {
    const before = window.state.fileChanges;
    change();
    await window.until(() => window.state.fileChanges > before);
    return names();
  }
  expect(await names()).toEqual(["z", "a2.ts", "a10.ts"]);
  const replace = () => {
    rmSync(at("src"), { recursive: true });
    mkdirSync(at("src"));
  };
  expect(await after(replace)).toEqual([]);
  expect(await after(() => writeFileSync(at("src/new.ts"), ""))).toEqual(["new.ts"]);
});
