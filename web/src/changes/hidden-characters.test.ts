import { expect, test } from "vitest";
import { spellOut } from "./hidden-characters";

test("whatever draws nothing, passes for a space or reorders text is spelled out", () => {
  const points = [
    "0000",
    "000D",
    "001B",
    "00A0",
    "00AD",
    "061C",
    "200B",
    "2028",
    "202E",
    "2066",
    "2800",
    "3164",
    "D800",
    "FE0F",
    "FEFF",
    "E0041",
  ];
  const characters = points.map((point) => String.fromCodePoint(Number.parseInt(point, 16)));
  expect(characters.map(spellOut)).toEqual(points.map((point) => `[U+${point}]`));
});

test("ordinary text in any script is left alone", () => {
  const text = "Café\tשלום 你好 📦\nend";
  expect(spellOut(text)).toBe(text);
});
