export function FirstStart(_: { onAsk: (text: string) => void }) {
  return null;
}
