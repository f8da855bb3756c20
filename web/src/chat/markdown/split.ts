const FENCE = /^(\s*(?:[-*+] |\d+[.)] )?)(`{3,}|~{3,})(.*)$/;
const CONTINUATION = /^(\s|[-*+]\s|\d+[.)]\s)/;
const DEFINITION = /^ {0,3}\[[^\]\n]+\]:/m;

/**
 * Cuts Markdown into pieces that read the same alone as together, so that only the last needs
 * parsing again while text streams.
 */
export function splitMarkdown(text: string) {
  // A link's or footnote's definition serves the whole text.
  if (DEFINITION.test(text)) return [text];

  const pieces: string[] = [];
  let lines: string[] = [];
  let openFence: Fence | undefined;
  for (const line of text.split("\n")) {
    const startsAnew = lines.at(-1) === "" && line !== "" && !CONTINUATION.test(line);
    if (startsAnew && !openFence) {
      pieces.push(lines.join("\n"));
      lines = [];
    }
    lines.push(line);
    openFence = fenceAfter(line, openFence);
  }
  return [...pieces, lines.join("\n")];
}

interface Fence {
  indent: number;
  marks: string;
}

function fenceAfter(line: string, open: Fence | undefined) {
  const [, lead = "", marks, rest = ""] = FENCE.exec(line) ?? [];
  if (!marks) return open;
  if (!open) return rest.includes("`") ? undefined : { indent: lead.length, marks };
  const closes = line.trim() === marks && marks.startsWith(open.marks);
  return closes && lead.length < open.indent + 4 ? undefined : open;
}
