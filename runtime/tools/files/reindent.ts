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
  return origins.map(({ index, isUnchanged }, at) => {
    const line = (isUnchanged ? matched[index] : newLines[at]) ?? "";
    if (isUnchanged || line.trim() === "") return line;
    const nearestFirst = known.toSorted((a, b) => Math.abs(a.index - index) - Math.abs(b.index - index));
    const indent = indentOf(line);
    return translate(indent, nearestFirst) + line.slice(indent.length);
  });
}

function indentOf(line: string): string {
  return line.slice(0, line.search(/[^ \t]|$/));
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
