import type { Schemas } from "@/api/client";
import { isAtLeast } from "@/api/workspace";

/** A reason why a mode does less than its name says. */
export interface Limit {
  text: string;
  /** The switch behind it, on the first source that it concerns. */
  cause?: { source: string; control: "write" | "ceiling" };
}

interface Circumstances {
  role: Schemas["Role"];
  sources: Schemas["Source"][];
  /** The untrusted sources that the conversation has read. */
  outside: string[];
}

const list = new Intl.ListFormat("en-GB");

/** Explains the gate's rules in advance. The gate alone enforces them. */
export function limitsOf(mode: Schemas["Mode"], { role, sources, outside }: Circumstances) {
  const limits: Limit[] = [];
  if (mode === "read-only") return limits;

  function blame(control: "write" | "ceiling", all: Schemas["Source"][], words: string) {
    if (!all[0]) return;
    const names = list.format(all.map(({ name }) => name));
    limits.push({ text: `${words} for ${names}`, cause: { source: all[0].name, control } });
  }

  const changeable = sources.filter((source) => source.can_write);
  const writeOff = changeable.filter((source) => !source.write);
  const withCeiling = (ceiling: Schemas["Mode"]) =>
    changeable.filter((source) => source.write && source.ceiling === ceiling);

  blame("write", writeOff, "Write is off");
  blame("ceiling", withCeiling("read-only"), "The ceiling is Read-only");
  if (!isAtLeast(role, "approver")) {
    limits.push({ text: `Your role is ${role}, so your changes wait for an approver` });
  } else if (mode === "auto") {
    blame("ceiling", withCeiling("ask"), "Changes still wait: the ceiling is Ask");
    if (outside.length > 0) {
      limits.push({
        text: `Changes wait again after outside content from ${list.format(outside)}`,
      });
    }
  }
  return limits;
}
