import { isDeepStrictEqual } from "node:util";
import { isOwnTool } from "./names.ts";

interface Step {
  name: string;
  args: unknown;
  result: string;
}

const NUDGE_AT = 3;
const STOP_AT = 6;
const LONGEST_CYCLE = 5;

/**
 * Judges a turn's calls so far. A loop is a cycle of calls that comes round with the same results and nothing
 * new in between. `batchSize` is how many steps are new since the last judgement: a batch of several may
 * step over the third round, which must still give its one nudge.
 */
export function judgeCalls(steps: readonly Step[], batchSize = 1): "fine" | "nudge" | "stop" {
  let verdict: "fine" | "nudge" = "fine";
  for (let cycle = 1; cycle <= LONGEST_CYCLE; cycle++) {
    const length = loopLength(steps, cycle);
    if (length >= STOP_AT * cycle) return "stop";
    if (length >= NUDGE_AT * cycle && length - batchSize < NUDGE_AT * cycle) verdict = "nudge";
  }
  return verdict;
}

/** How many of the last steps repeat with this cycle, the first round included. */
function loopLength(steps: readonly Step[], cycle: number): number {
  let length = cycle;
  while (isSame(steps.at(-1 - length), steps.at(cycle - 1 - length))) length++;
  return length;
}

function isSame(a: Step | undefined, b: Step | undefined): boolean {
  return !!a && !!b && a.name === b.name && a.result === b.result && isDeepStrictEqual(gist(a), gist(b));
}

/** A model whose edit has failed tries it again and again with other spacing. */
function gist({ args }: Step): unknown {
  return JSON.parse(JSON.stringify(args).replaceAll(" ", ""));
}

const VERBS = `add apply build change check commit continue create delete edit examine execute explore fetch find fix
  grep implement insert inspect install investigate list look make modify move open patch proceed read refactor remove
  rename replace rerun re-run review rewrite run save search see start take test try update use verify view write`;
const LEAD = "(?:(?:ok|okay|alright|good|great|so|now|next|first|then|finally|and)[,!]? )*(?:[^,]{1,80}, )?";
const INTENT = "(?:i will|i'll|i am going to|i'm going to|i need to|let me|let's|let us|we'll|we need to)";
const FILLER = "(?:(?:now|first|next|also|then|just|quickly|go ahead and) )*";
const ENGLISH = new RegExp(`^${LEAD}${INTENT} ${FILLER}(?:${VERBS.split(/\s+/).join("|")})\\b(?! sure| you\\b)`);
const CHINESE =
  /(?:^|[，,])(?:现在|接下来|下面|首先|然后|那么)?(?:让我们?|我们?(?:现在|先|这就|马上|接下来)?(?:将要?|来|会|要|需要|先|现在|这就|马上))[^，,]{0,12}?(?:修改|编辑|读取|查看|看看|看一下|检查|运行|执行|创建|写入|编写|搜索|查找|更新|修复|添加|删除|安装|测试|打开|替换)/;
/** Offers, conditions and promises for later hand the turn to the user. */
const WAITS =
  /[?？]|\b(?:you|once|unless|later|tomorrow|next time|in (?:the )?future|from now on)\b|(?:^|, )(?:if|when)\b|\bif (?:needed|necessary)|如果|若|如需|如有|是否需要|吗|[你您]|以后|下次|确认后/;

/** Advice, habits and pleasantries in the words of an announcement. A closing colon overrules this. */
const ONLY_TALK =
  /\bwe(?: need to|'ll)\b|我们需要|^[-*] |\binto account\b|\bhow it goes\b|\blet's .*!$|\bi(?:'ll| will) (?:continue to )?use\b(?!.*\b(?:to|tool)\b)/;

/** Whether a reply ends by announcing a step, as in "Now I will edit the file:". */
export function announcesAction(text: string): boolean {
  const ending = text.trimEnd().slice(-400).toLowerCase().replaceAll("’", "'").replaceAll("**", "");
  const sentences = ending.split(/(?<=[.!?])\s+|(?<=[。！？])|\n/);
  const last = sentences.at(-1)?.trim() ?? "";
  const isTalk = ONLY_TALK.test(last) && !/[:：]$/.test(last);
  return (ENGLISH.test(last) || CHINESE.test(last)) && !WAITS.test(last) && !isTalk;
}

const JSON_CALL = /\{\s*"name"\s*:\s*"(\w+)"\s*,\s*"(?:arguments|parameters)"\s*:/;
const WRAPPING = /(?:```\w*|<[\w|]+>|[\s[]){1,40}$/;

/**
 * Whether text holds a call that was probably meant, but not clearly enough to run: one in a code fence or an
 * unknown tag, with nothing before it or only its announcement.
 */
export function holdsStrayCall(text: string): boolean {
  const found = JSON_CALL.exec(text);
  if (!found || !isOwnTool({ name: found[1] ?? "" })) return false;
  const lead = text.slice(0, found.index).replace(WRAPPING, "");
  return lead === "" || announcesAction(lead);
}
