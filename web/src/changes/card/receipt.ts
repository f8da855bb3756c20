import type { Standing } from "../queries";

/** A receipt's first line says what was done. The rest is the system's own answer. */
export function partsOf({ receipt }: Standing) {
  const [sentence, ...answer] = receipt?.summary.split("\n") ?? [];
  return { sentence, answer: answer.join("\n") };
}
