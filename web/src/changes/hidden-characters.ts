/**
 * Characters that draw nothing, pass for a space, or reorder their neighbours. U+2800 and U+FFFC
 * count as symbols, but are blank.
 */
const HIDDEN = /((?![ \t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{DI}\u2800\uFFFC])/u;

/** Ordinary stretches at the even positions, and one hidden character at each odd one. */
export function splitAtHidden(text: string) {
  return text.split(HIDDEN);
}

export function codePoint(character: string) {
  const hex = character.codePointAt(0)?.toString(16) ?? "";
  return `U+${hex.toUpperCase().padStart(4, "0")}`;
}

/** The code point of each kind of hidden character in a text. */
export function hiddenIn(text: string) {
  const hidden = splitAtHidden(text).filter((_, index) => index % 2 === 1);
  return [...new Set(hidden)].map(codePoint);
}

/** For where only plain text fits, such as a label or a toast. */
export function spellOut(text: string) {
  return splitAtHidden(text)
    .map((piece, index) => (index % 2 === 1 ? `[${codePoint(piece)}]` : piece))
    .join("");
}
