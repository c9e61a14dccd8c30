import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { windowRig } from "../support/rig.ts";
import { PROTOCOLS, readCall, SETUPS } from "../support/scripted-server/setups.ts";
import type { Reply } from "../support/scripted-server/types.ts";
import { lastTurn, shownProblem } from "../support/transcript-lines.ts";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const files = { "a.txt": "alpha", "报告.txt": "你好", "dot.png": Buffer.from(PNG, "base64") };

describe.each(PROTOCOLS)("%s", (protocol) => {
  const setup = { ...SETUPS[protocol], files };

  test("thinks, calls tools and answers, and the usage shown is the server's own", async () => {
    const prices = { input: 1, output: 10, cacheRead: 0.1, cacheWrite: 0 };
    const { server, window } = await windowRig({
      ...setup,
      endpoint: { ...("endpoint" in setup && setup.endpoint), prices },
      settings: { reasoning: "medium" },
      script: [
        { thinking: "Both files matter.", text: "Reading.", calls: [readCall("a.txt"), readCall("报告.txt")] },
        { thinking: "Now I know.", text: "They say alpha and 你好." },
      ],
    });
    await window.send({ text: "What do the files say?" });

    expect(lastTurn(window)).toEqual([
      "thinking: Both files matter.",
      "text: Reading.",
      'read {"path":"a.txt"} done',
      'read {"path":"报告.txt"} done',
      "thinking: Now I know.",
      "text: They say alpha and 你好.",
    ]);
    expect(server.requests.map((request) => request.protocol)).toEqual([protocol, protocol]);
    expect(server.requests[1]?.messages).toMatchObject([
      { role: "user", text: "What do the files say?" },
      { role: "assistant", thinking: "Both files matter.", text: "Reading." },
      { role: "tool", text: "alpha" },
      { role: "tool", text: "你好" },
    ]);

    const sum = (field: "promptTokens" | "cachedTokens" | "outputTokens") =>
      server.requests.reduce((total, request) => total + request[field], 0);
    const [input, cacheRead, output] = [
      sum("promptTokens") - sum("cachedTokens"),
      sum("cachedTokens"),
      sum("outputTokens"),
    ];
    const cost = expect.closeTo((input + output * 10 + cacheRead / 10) / 1e6, 9);
    expect(cacheRead).toBeGreaterThan(0);
    expect(window.state.stats?.totals).toMatchObject({ requests: 2, input, cacheRead, output, cost });
    expect(await window.usageHistory({ by: "model" })).toMatchObject([
      { key: "m", totals: { requests: 2, input, cacheRead, output, cost } },
    ]);
  });

  test("shows a reply while it streams, and Stop closes the socket", async () => {
    const { server, window } = await windowRig({ ...setup, script: [{ text: "Half of it", end: "hang" }] });
    const turn = window.send({ text: "Explain a.txt" });
    await window.until(() => lastTurn(window).includes("text: Half of it"));
    await Promise.all([window.stop(), turn, server.requests[0]?.closed]);

    expect(server.requests[0]?.closedEarly).toBe(true);
    expect(lastTurn(window)).toEqual(["text: Half of it", "stopped"]);
  });

  test("sends an image that the read tool found, unless the model cannot see", async () => {
    const script = (): Reply[] => [{ calls: [readCall("dot.png")] }, { text: "A dot." }];
    const { server, window } = await windowRig({ ...setup, script: [...script(), ...script()] });
    const images = () => server.requests.at(-1)?.messages.flatMap((message) => message.images);
    await window.send({ text: "Describe dot.png" });
    expect(images()).toEqual([PNG]);

    const [{ endpoint } = expect.unreachable()] = (await window.listServers()).servers;
    await window.saveEndpoint({ endpoint: { ...endpoint, images: false }, key: null });
    await window.send({ text: "Look at it again" });
    expect(images()).toEqual([]);
    expect(lastTurn(window).at(-1)).toBe("text: A dot.");
  });

  test("leaves unreported usage unknown", async () => {
    const { window } = await windowRig({ ...setup, script: [{ text: "Done.", usage: false }] });
    await window.send({ text: "Explain a.txt" });

    const unknown = { requests: 1, input: null, output: null, cacheRead: null, total: null };
    expect(window.state.stats?.totals).toMatchObject(unknown);
    expect(await window.usageHistory({ by: "day" })).toMatchObject([{ totals: unknown }]);
  });

  test("says why a reply failed, and never takes a broken one for an answer", async () => {
    const { server, window } = await windowRig(setup);
    const failures: [Reply, string, string][] = [
      [{ error: { status: 400 } }, "serverError", "HTTP 400: scripted error"],
      [{ error: { status: 401 } }, "keyMissing", "needs an API key"],
      [{ error: { status: 200, body: "<html>Sign in</html>" } }, "wrongAddress", "a web page"],
      [{ end: "empty" }, "emptyStream", "sent nothing back"],
      [{ text: "Half", end: "break", chunkDelayMs: 5 }, "streamBroke", "broke off"],
      [{ text: "Half", end: "no-done", finish: null }, "streamBroke", "broke off"],
      [{ text: "Half", streamError: "runner terminated: no memory", chunkDelayMs: 5 }, "serverError", "no memory"],
    ];
    for (const [reply, code, words] of failures) {
      server.reply(reply);
      await window.send({ text: "Explain a.txt" });
      expect.soft(shownProblem(window)).toEqual({ code, message: expect.stringContaining(words) });
    }
    expect(server.requests).toHaveLength(failures.length);

    server.reply({ text: "Whole." });
    await window.retry();
    expect(lastTurn(window).at(-1)).toBe("text: Whole.");
  });

  test("gives the same transcript however a reply is cut into deltas and packets", async () => {
    const { server, window } = await windowRig({ ...setup, contextWindow: 200_000 });
    const words = fc
      .array(fc.constantFrom("a < b", "报告", "🙂", "`<think>`", "\n", " ", "{x}", '"q"', "C:\\new", "<tool>"), {
        maxLength: 5,
      })
      .map((parts) => `It ${parts.join("")}.`);
    const textCall = '<tool_call>\n{"name": "read", "arguments": {"path": "报告.txt"}}\n</tool_call>';
    const firstReply = fc
      .tuple(words, words)
      .chain(([thinking, text]) =>
        fc.constantFrom<Reply>(
          { thinking, text, calls: [readCall("报告.txt")] },
          { thinking, text: `${text}\n${textCall}` },
          { text: `<think>${thinking}</think>${text}`, calls: [{ name: "Read", args: { file_path: "报告.txt" } }] },
          { text: `${thinking}</think>${text}\n${textCall}` },
        ),
      );
    const cuts = fc.record({
      chunkChars: fc.integer({ min: 1, max: 9 }),
      packetBytes: fc.integer({ min: 7, max: 200 }),
    });
    const play = async (first: Reply, text: string, cut: Reply) => {
      server.reply({ ...first, ...cut }, { text, ...cut });
      await window.send({ text: "Read the report" });
      return lastTurn(window);
    };

    await fc.assert(
      fc.asyncProperty(firstReply, words, cuts, async (first, text, cut) => {
        const whole = await play(first, text, { chunkChars: 1000 });
        expect(whole.slice(-2)).toEqual([expect.stringMatching(/^read {"path":"报告.txt"} done/), `text: ${text}`]);
        expect(await play(first, text, cut)).toEqual(whole);
      }),
      { seed: 3, numRuns: 6 },
    );
    expect(server.requests.filter(({ status }) => status !== 200)).toEqual([]);
  });
});
