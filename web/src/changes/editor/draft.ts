// Arguments as a person edits them: a box for each, or all of them as JSON.

export type Arguments = Record<string, unknown>;

export type DraftField =
  | { name: string; kind: "text" | "json"; value: string }
  | { name: string; kind: "list"; value: string[] };

export type Draft = DraftField[] | string;

export type Reading =
  { arguments: Arguments; error?: never } | { arguments?: never; error: string };

export function toFields(values: Arguments): DraftField[] {
  return Object.entries(values).map(([name, value]) => {
    if (typeof value === "string") return { name, kind: "text", value };
    if (isTextList(value)) return { name, kind: "list", value };
    return { name, kind: "json", value: toJson(value) };
  });
}

export function toJson(value: unknown) {
  return JSON.stringify(value, null, 2);
}

function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.length > 0 && value.every((v) => typeof v === "string");
}

export function read(draft: Draft): Reading {
  return typeof draft === "string" ? readJson(draft) : readFields(draft);
}

function readJson(json: string): Reading {
  try {
    const value = JSON.parse(json);
    if (value && typeof value === "object" && !Array.isArray(value)) return { arguments: value };
    return { error: "The arguments must be a JSON object, in braces." };
  } catch (error) {
    return { error: `This is not valid JSON. ${(error as SyntaxError).message}` };
  }
}

function readFields(fields: DraftField[]): Reading {
  const entries = [];
  for (const { name, kind, value } of fields) {
    try {
      entries.push([name, kind === "json" ? JSON.parse(value) : value]);
    } catch {
      return { error: `${name} must be a number, true, false or other JSON.` };
    }
  }
  return { arguments: Object.fromEntries(entries) };
}

/** A text box turns every line end into LF. This gives a CRLF text its own back. */
export function keepLineEnds(typed: string, before: string) {
  const wasCrlf = before.includes("\r\n") && !/(?<!\r)\n/.test(before);
  return wasCrlf ? typed.replaceAll("\n", "\r\n") : typed;
}
