import * as fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { toolsWorkspace } from "../support/tools-workspace.ts";

const CHINESE = "读取配置文件并返回结果";
const FORMS = [
  { encoding: "utf-8", mark: "", phrase: `${CHINESE} 😀` },
  { encoding: "utf-8", mark: "\uFEFF", phrase: CHINESE },
  { encoding: "utf-16le", mark: "\uFEFF", phrase: `${CHINESE} 😀` },
  { encoding: "utf-16be", mark: "\uFEFF", phrase: CHINESE },
  { encoding: "gbk", mark: "", phrase: CHINESE },
  { encoding: "gb18030", mark: "", phrase: `${CHINESE} 😀` },
  { encoding: "big5", mark: "", phrase: "讀取設定檔並傳回結果，許多功能" },
  { encoding: "shift_jis", mark: "", phrase: "設定ファイルを読み込んで表示する" },
  { encoding: "euc-kr", mark: "", phrase: "설정 파일을 읽고 결과를 반환합니다" },
  { encoding: "windows-1251", mark: "", phrase: "Читает файл настроек" },
  { encoding: "windows-1252", mark: "", phrase: "Le café coûte 3 € – “très cher”" },
];
const CODE = "export function load(path) {\n  return parse(readFileSync(path));\n}\n".repeat(30);
const hex = (digits) => Buffer.from(digits, "hex");

describe.each(FORMS)("$encoding, mark $mark.length", ({ encoding, mark, phrase }) => {
  const encode = (text) => Buffer.from(iconv.encode(mark + text, encoding));

  test("one comment among much code is read, found and kept by an overwrite", async () => {
    const text = `${CODE}// start ${phrase} end\n`;
    const tools = toolsWorkspace({ "a.js": encode(text.replaceAll("\n", "\r\n")), "b.js": CODE });
    expect(await tools.text("read", { path: "a.js" })).toBe(text.trimEnd());
    for (const pattern of [phrase, "start.* end$", "// start"]) {
      for (const path of [".", "a.js"]) {
        expect(await tools.text("grep", { pattern, path }), pattern).toBe(`a.js:91:// start ${phrase} end`);
      }
    }
    await tools.run("write", { path: "a.js", content: `new\n${phrase}\n` });
    expect(tools.bytes("a.js")).toEqual(encode(`new\r\n${phrase}\r\n`));
  });

  test("an edit changes no byte outside itself, whatever the line ends", async () => {
    const tools = toolsWorkspace();
    const words = fc.constantFrom("", phrase, "a = $1;", "\tb('$&')  ", `  ${phrase} \\`);
    const ends = fc.constantFrom(["\n"], ["\r\n"], ["\n", "\r\n"]);
    const files = ends.chain((some) =>
      fc.array(fc.tuple(words, fc.constantFrom(...some)), { minLength: 2, maxLength: 12 }),
    );
    await fc.assert(
      fc.asyncProperty(
        files,
        fc.boolean(),
        fc.nat(),
        fc.nat(),
        fc.array(words),
        async (rows, isEnded, a, b, newLines) => {
          const text = `${phrase}${rows.map(([word, end], index) => `<${index}>${word}${end}`).join("")}<end>${isEnded ? rows[0][1] : ""}`;
          const first = a % rows.length;
          const last = first + (b % (rows.length - first));
          const start = text.indexOf(`<${first}>`);
          const end = text.indexOf(`<${last}>`) + `<${last}>${rows[last][0]}`.length;
          const newText = newLines.join("\n");
          tools.put("a.txt", encode(text));
          await tools.run("edit", { path: "a.txt", oldText: text.slice(start, end).replaceAll("\r", ""), newText });

          const bytes = tools.bytes("a.txt");
          const [before, after] = [encode(text.slice(0, start)), Buffer.from(iconv.encode(text.slice(end), encoding))];
          expect(bytes.subarray(0, before.length)).toEqual(before);
          expect(bytes.subarray(-after.length)).toEqual(after);
          const inserted = iconv.decode(bytes.subarray(before.length, -after.length), encoding);
          expect(inserted.replaceAll("\r\n", "\n")).toBe(newText);
          for (const used of inserted.match(/\r?\n/g) ?? []) expect(rows.map(([, each]) => each)).toContain(used);
        },
      ),
      { seed: 5, numRuns: 40 },
    );
  });
});

test.each([
  ["gbk", CHINESE],
  ["windows-1252", "Le café est très cher"],
])("an emoji is refused in %s", async (encoding, phrase) => {
  const original = Buffer.from(iconv.encode(`${phrase}\nx\n`, encoding));
  const tools = toolsWorkspace({ "a.txt": original });
  await expect(tools.run("edit", { path: "a.txt", oldText: "x", newText: "😀" })).rejects.toThrow(
    `a.txt is encoded in ${encoding}, which cannot hold "😀"`,
  );
  expect(tools.bytes("a.txt")).toEqual(original);
});

test("a character with two Shift-JIS codes keeps the one it had", async () => {
  const file = (value) =>
    Buffer.concat([
      iconv.encode("設定ファイルを読み込んで表示する", "shift_jis"),
      hex("8790"),
      Buffer.from(value),
      hex("81e0"),
    ]);
  const tools = toolsWorkspace({ "a.txt": file("1") });
  await tools.run("edit", { path: "a.txt", oldText: "≒1≒", newText: "≒2≒" });
  expect(tools.bytes("a.txt")).toEqual(file("2"));
});

test("a stray byte in UTF-8 survives an edit beside it, and stops an edit across it", async () => {
  const file = (value) => Buffer.concat([Buffer.from(`${CHINESE} a `), hex("ff"), Buffer.from(` ${value}\n`)]);
  const tools = toolsWorkspace({ "a.txt": file("b") });
  await tools.run("edit", { path: "a.txt", oldText: "b", newText: "好" });
  await expect(tools.run("edit", { path: "a.txt", oldText: "a \uFFFD 好", newText: "c \uFFFD d" })).rejects.toThrow(
    "not valid utf-8",
  );
  expect(tools.bytes("a.txt")).toEqual(file("好"));
});

test("one emoji replaces another that shares half of its surrogate pair", async () => {
  const tools = toolsWorkspace({ "a.txt": "a😀b" });
  await tools.run("edit", { path: "a.txt", oldText: "😀", newText: "😁" });
  expect(tools.bytes("a.txt").toString()).toBe("a😁b");
});
