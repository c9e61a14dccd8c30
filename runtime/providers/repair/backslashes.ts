/** What a string is for decides whether `\n` in it is a line break or the start of `\new`. */
export type StringRole = "path" | "command" | "pattern" | "text";

const ESCAPE = /\\(u[\da-fA-F]{4}|.)/gs;
const MEANINGS: Record<string, string> = {
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  "/": "/",
  "\\": "\\",
  '"': '"',
  "'": "'",
};

/** In a command's source: a drive path in quotes, where it may hold spaces, or any word. */
const COMMAND_PART = /(?<=["'])[A-Za-z]:(?:\\[^"']|[^\\"'\n])*|(?:\\[^"'\s]|[^\\"'\s;|&<>()=])+/g;
/** `C:\temp` is valid JSON, but so is Python's `as f:\nprint`, so only the usual drive letters count. */
const DRIVE_PATH = /^[C-Hcd]:\\[bfnrt][\w.$-]/;
const PATH_SHAPE = /^(?:[A-Za-z]:|[\p{L}\d.~$%_:-]*[\p{L}\d.~%_])\\[\p{L}\d.$_*-]/u;

/** Decodes what stood between a string's quotes. Gives `undefined` where its backslashes have two readings. */
export function decodeString(source: string, quote: string, role: StringRole): string | undefined {
  if (!source.includes("\\")) return source;
  if (role === "path") return decode(escapePath(source.replace(/(\\r)?\\n$/, trailingBreak)));
  // Nobody searches for a backspace: `\b` is a word boundary.
  if (role === "pattern") return decode(keepBackslashes(source, "b"));
  const escaped = role === "command" ? escapePathsIn(source) : source;
  return isAmbiguous(escaped, quote, role === "command" && hasLoneBackslash(source)) ? undefined : decode(escaped);
}

/** A line break that ends a path is a slip, unless its backslash is the second of a pair. */
function trailingBreak(found: string, _return: string, at: number, source: string): string {
  return source[at - 1] === "\\" ? found : "";
}

function decode(source: string): string {
  return source.replace(ESCAPE, (found, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (MEANINGS[code] ?? found),
  );
}

/** Doubles the backslash before each of `letters`, so that it survives decoding. */
function keepBackslashes(source: string, letters: string): string {
  return source.replace(ESCAPE, (found, code: string) => (letters.includes(code) ? `\\${found}` : found));
}

function escapePath(source: string): string {
  const escaped = keepBackslashes(source, "bfnrt");
  const isUnescapedShare = /^\\\\[^\\]/.test(source) && (escaped !== source || hasLoneBackslash(source));
  return isUnescapedShare ? `\\\\${escaped}` : escaped;
}

function escapePathsIn(command: string): string {
  const others = command.replace(COMMAND_PART, (part) => (DRIVE_PATH.test(part) ? "" : part));
  const isScript = withoutPairs(others).includes("\\n") && !hasLoneBackslash(command);
  return command.replace(COMMAND_PART, (part) => {
    const isPath = hasLoneBackslash(part) ? PATH_SHAPE.test(part) : DRIVE_PATH.test(part) && !isScript;
    return isPath ? escapePath(part) : part;
  });
}

function withoutPairs(source: string): string {
  return source.replaceAll("\\\\", "/");
}

function hasLoneBackslash(source: string): boolean {
  return /\\(?![bfnrt/"']|u[\da-fA-F]{4})/.test(withoutPairs(source));
}

/** Valid JSON is never ambiguous. In other strings, the model may not have meant its escapes as escapes. */
function isAmbiguous(source: string, quote: string, isSloppyCommand: boolean): boolean {
  const single = withoutPairs(source);
  if (quote === '"' && single.includes("\\'")) return true;
  if (single.includes("\n") && single.includes("\\n")) return true;
  if (isSloppyCommand && /\w\\[bfnrt]\w/.test(single)) return true;
  if (!hasLoneBackslash(source)) return false;
  return /\\[bf]|(?<![\w\\])[A-Z]:(?:\\[\w .$-]+){0,20}?\\[nrt]\w/.test(single);
}
