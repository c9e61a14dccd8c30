// biome-ignore-all lint/suspicious/noTemplateCurlyInString: configurations name variables this way
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { namesText } from "../../runtime/mcp/catalog.ts";
import { serversInJson } from "../../runtime/mcp/config-json.ts";
import { prepareLaunch, splitCommand } from "../../runtime/mcp/launch.ts";
import { conceal, reveal } from "../../runtime/mcp/secrets.ts";

const ENTRY = '"my files": {"command": "npx", "args": ["-y", "."], "env": {"PORT": 80}}';
const TOKEN = "sk1a2b3c4d5e6f7g8h9i";
const stdio = (args) => ({ type: "stdio", command: "x", args, env: {}, cwd: "" });
const http = (url, headers = {}) => ({ type: "http", url, headers });

it.each([
  `\uFEFF{"mcpServers": {${ENTRY}}}`,
  `{\r\n// VS Code\r\n"inputs": [], "servers": {${ENTRY},},}`,
  `{"mcp": {"servers": {${ENTRY}}}}`,
  `"mcpServers": {${ENTRY}}`,
  `${ENTRY},`,
  `\`\`\`json\n{${ENTRY}}\n\`\`\``,
])("reads %j", (json) => {
  const target = { command: "npx", args: ["-y", "${workspaceFolder}"], env: { PORT: "80" } };
  expect(serversInJson(json)).toMatchObject([{ enabled: true, config: { name: "my-files", target } }]);
});

it.each([
  ['{\n"a": {"command": "C:\\Users"}}', "Line 2"],
  ['{"a": {"command": "x", "args": "y"}}', 'a has no valid "args"'],
  ['{"a": {"args": []}}', 'a has no valid "command"'],
  ['{"a": {"url": "file:///x"}}', 'a has no valid "url"'],
  ['{"a": {"type": "sse", "url": "http://localhost/sse"}}', "old SSE"],
  ["[".repeat(200_000), "not valid JSON"],
])("refuses bad configuration %#", (json, message) => {
  expect(() => serversInJson(json)).toThrow(message);
});

it.each([
  [http(`https://me:pw@example.com/s/${TOKEN}/mcp?key=abc`), http("https://••••1@example.com/s/••••3/mcp?key=••••2")],
  [
    http("https://example.com", { A: "Bearer x", B: "Bearer ${PATH}" }),
    http("https://example.com", { A: "••••1", B: "Bearer ${PATH}" }),
  ],
  [stdio(["--api-key", "abc", "--token=abc", TOKEN]), stdio(["--api-key", "••••1", "--token=••••2", "••••3"])],
  [stdio(["--header", "Authorization: Bearer abc"]), stdio(["--header", "Authorization: ••••1"])],
  [
    stdio(["--db", "Server=db;User Id=me;Password=tiger", "--config", '{"apiKey": "abc"}']),
    stdio(["--db", "Server=••••1", "--config", "••••2"]),
  ],
  [stdio(["-x", "xK9_pq2-Lm7_Zr4", "--license", "abc"]), stdio(["-x", "••••1", "--license", "••••2"])],
  [stdio(["-p", "tiger", "--login=Tiger!", "-w", "4711"]), stdio(["-p", "••••1", "--login=••••2", "-w", "••••3"])],
  [stdio(["run", "-i", "--rm", "-e", "DEBUG", "--quiet", "mcp/git", "--transport=stdio", "--db", "./a.db"]), undefined],
  [
    stdio(["db.js", "localhost", "3306", "root", "hunter2", "p@ssword", "Summer-24!", "471100"]),
    stdio(["db.js", "localhost", "3306", "root", "••••1", "••••2", "••••3", "••••4"]),
  ],
  [stdio(["tool@latest", "run", "python3", "us-east-1", "10.0.0.12", "8080:80", "{prompt}", "--http2"]), undefined],
  [stdio(["postgres://me:p@ss@db/shop"]), stdio(["postgres://••••1@db/shop"])],
  [stdio(["-y", "@scope/key-server@1.2", "--key-file", "C:\\keys\\a", "--no-auth", "--port", "80"]), undefined],
])("hides the secrets of %j", (given, shown = given) => {
  const { target, secrets } = conceal(given, {});
  expect(target).toEqual(shown);
  expect(prepareLaunch(target, secrets, "/").target.args).toEqual(given.args);
  expect(conceal(target, secrets)).toEqual({ target, secrets });
});

it("gives back every argument as it was", async () => {
  const piece = fc.oneof(
    fc.constantFrom("--token", "=", "https://", "a:b@", "/", "?k=", "&", ": ", TOKEN),
    fc.string(),
  );
  const argument = fc.array(piece).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.property(fc.array(argument), (args) => {
      const { target, secrets } = conceal(stdio(args), {});
      expect(target.args.map((each) => reveal(each, secrets))).toEqual(args);
    }),
    { seed: 1, numRuns: 500 },
  );
});

it.each([
  ['npx -y server "my notes"', "npx", ["-y", "server", "my notes"]],
  ['"C:\\Program Files\\a.exe" -v', "C:\\Program Files\\a.exe", ["-v"]],
  ["C:\\Program Files\\a.exe", "C:\\Program Files\\a.exe", []],
])("finds the program in %s", (line, command, args) => {
  expect(splitCommand({ ...stdio([]), command: line })).toMatchObject({ command, args });
});

it("redacts tokens, and leaves plain settings", () => {
  const { target, secrets } = conceal(
    http("https://example.com", { Authorization: "Bearer open-sesame", Mode: "production" }),
    {},
  );
  expect(prepareLaunch(target, secrets, "/").redact("open-sesame in production")).toBe("•••• in production");
});

it("keeps the names of a thousand tools short", () => {
  const entries = Array.from({ length: 1000 }, (_, index) => ({
    server: { config: { name: index < 2 ? "small" : "large" } },
    tool: { name: `tool_${index}` },
  }));
  expect(namesText(entries)).toMatch(/^small: tool_0, tool_1\nlarge: .{200,1600} \d+ more$/);
});
