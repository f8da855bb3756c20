/** Such as "1 row" or "1,000 rows". */
export function count(amount: number, noun: string) {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}
