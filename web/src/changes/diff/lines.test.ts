import { expect, test } from "vitest";
import { compareLines, fold, type Line } from "./lines";

const SIGNS = { same: " ", removed: "-", added: "+" };

const unified = (before: string, after: string) =>
  fold(compareLines(before, after), []).map((item) =>
    item.kind === "fold" ? `(${item.length})` : SIGNS[item.kind] + item.text.trimEnd(),
  );

const lines = (letters: string) => [...letters].map((letter) => `${letter}\n`).join("");

function bothSides(diff: Line[]) {
  const without = (kind: Line["kind"]) =>
    diff.flatMap((line) => (line.kind === kind ? [] : line.text)).join("");
  return [without("added"), without("removed")];
}

test("three unchanged lines stay on each side of a change", () => {
  expect(unified(lines("abcdefghijklmnop"), lines("abcdefgXijklmnop"))).toEqual([
    "(4)",
    " e",
    " f",
    " g",
    "-h",
    "+X",
    " i",
    " j",
    " k",
    "(5)",
  ]);
});

test("a moved line is removed in one place and added in another", () => {
  expect(unified(lines("abc"), lines("bca"))).toEqual(["-a", " b", " c", "+a"]);
});

test("every pair of short documents can be read back from its diff", () => {
  const documents = [""];
  for (const start of documents) {
    if (start.length < 4) documents.push(`${start}a`, `${start}b`, `${start}\n`);
  }
  for (const before of documents) {
    const read = documents.map((after) => bothSides(compareLines(before, after)));
    expect(read).toEqual(documents.map((after) => [before, after]));
  }
});

test("a diff too tangled to shorten is still complete", () => {
  const numbers = Array.from({ length: 3_000 }, (_, at) => `${at}\n`);
  const [before, after] = [numbers.join(""), numbers.toReversed().join("")];
  expect(bothSides(compareLines(before, after))).toEqual([before, after]);
});
