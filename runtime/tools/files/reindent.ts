import { align } from "./align.ts";

/** The indentation of one matched line, as the file has it and as the model wrote it. */
interface Indents {
  index: number;
  file: string;
  model: string;
}

/** `newLines` in the file's indentation, given that the model wrote `oldLines` for the file's `matched`. */
export async function reindent(matched: string[], oldLines: string[], newLines: string[]): Promise<string[]> {
  const known = oldLines.flatMap((line, index) =>
    line.trim() === "" ? [] : [{ index, file: indentOf(matched[index] ?? ""), model: indentOf(line) }],
  );
  const origins = await align(oldLines, newLines);
  const keptLines = new Set(origins.filter(({ isUnchanged }) => isUnchanged).map(({ index }) => index));
  return origins.map(({ index, isUnchanged }, at) => {
    const line = (isUnchanged ? matched[index] : newLines[at]) ?? "";
    if (isUnchanged || line.trim() === "") return line;
    const nearestFirst = known.toSorted((a, b) => Math.abs(a.index - index) - Math.abs(b.index - index));
    const indent = indentOf(line);
    const indented = translate(indent, nearestFirst) + line.slice(indent.length);
    // Space at the end of a replaced line stays, unless the model has changed it.
    const isReplacement = origins[at + 1]?.index !== index && !keptLines.has(index);
    const keepsEnd = isReplacement && spaceAtEnd(line) === spaceAtEnd(oldLines[index]);
    return keepsEnd ? indented.trimEnd() + spaceAtEnd(matched[index]) : indented;
  });
}

function indentOf(line: string): string {
  return line.slice(0, line.search(/[^ \t]|$/));
}

function spaceAtEnd(line = ""): string {
  return line.trim() === "" ? "" : line.slice(line.trimEnd().length);
}

function translate(indent: string, nearestFirst: Indents[]): string {
  const same = nearestFirst.find(({ model }) => model === indent);
  if (same) return same.file;
  const [anchor] = nearestFirst;
  if (!anchor) return indent;

  // A depth that the old text does not show: step from the nearest line, converting between tabs and spaces.
  const fileCharacter = nearestFirst.find(({ file }) => file)?.file[0] ?? indent[0] ?? " ";
  const sample = nearestFirst.find(({ file, model }) => file && model);
  const isOtherCharacter = fileCharacter !== (indent || anchor.model)[0];
  const usualScale = fileCharacter === "\t" ? 1 / 4 : 4;
  const scale = !isOtherCharacter ? 1 : sample ? sample.file.length / sample.model.length : usualScale;
  const step = (indent.length - anchor.model.length) * scale;
  return fileCharacter.repeat(Math.max(0, anchor.file.length + Math.sign(step) * Math.ceil(Math.abs(step))));
}
