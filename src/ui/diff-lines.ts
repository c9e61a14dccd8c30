export interface DiffLine {
  kind: "added" | "removed" | "context" | "gap" | "note";
  text: string;
  /** In the old file for a removed line, else in the new one. */
  number: number | null;
}

const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;

/** The lines of one file's unified diff. It checks no counts, so a diff that was cut short still shows. */
export function diffLines(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let position: { old: number; new: number } | undefined;
  for (const line of diff.replace(/\r?\n$/, "").split(/\r?\n/)) {
    const hunk = HUNK_HEADER.exec(line);
    const text = line.slice(1);
    if (hunk) {
      if (position) lines.push({ kind: "gap", text: "", number: null });
      position = { old: Number(hunk[1]), new: Number(hunk[2]) };
    } else if (!position) {
      if (!/^(--- |\+\+\+ |Index: |===|diff |$)/.test(line)) lines.push({ kind: "note", text: line, number: null });
    } else if (line.startsWith("+")) {
      lines.push({ kind: "added", text, number: position.new++ });
    } else if (line.startsWith("-")) {
      lines.push({ kind: "removed", text, number: position.old++ });
    } else if (line.startsWith(" ")) {
      position.old++;
      lines.push({ kind: "context", text, number: position.new++ });
    } else {
      lines.push({ kind: "note", text: line, number: null });
    }
  }
  return lines;
}
