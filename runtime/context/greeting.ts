const ENGLISH_GREETING =
  "hi+|hey+|hello+|hallo|hullo|hiya|heya|howdy|yo|greetings|(?:good ?)?(?:morning|afternoon|evening)|good day";
const CHINESE_GREETING = "(?:你|您|你们|大家|早上|早晨|上午|中午|下午|晚上)好|早安?|午安|嗨|哈[喽啰罗囉]|嘿|在[吗嗎]";
const ADDRESS = "there|all|everyone|friend|buddy|kochab|朋友|[呀啊哇哦喔呢啦]";
const GREETING = `${ENGLISH_GREETING}|${CHINESE_GREETING}`;
const BARE_GREETING = new RegExp(`^(?:${GREETING})(?: ?(?:${GREETING}|${ADDRESS}))*$`);

/** Emoji with their joiners, smileys and friendly punctuation. Slashes, quotes and the like may carry a task. */
const DECORATION = /(?:[:;]-?\)|[\s,.!?~、。]|\p{Extended_Pictographic}|\p{Emoji_Modifier}|\u200d|\ufe0f)+/gu;
/** Punctuation that makes a command or a file name of a greeting: `!hello`, `hi.all`. */
const COMMAND_OR_FILE = /^\s*[!.~]|\w\.\w/;
const MAX_LENGTH = 40;

/** Whether `text` only says hello. In doubt it does not: a task sent without tools costs more than a greeting with. */
export function isBareGreeting(text: string): boolean {
  if (text.length > MAX_LENGTH || COMMAND_OR_FILE.test(text)) return false;
  return BARE_GREETING.test(text.normalize("NFKC").toLowerCase().replace(DECORATION, " ").trim());
}
