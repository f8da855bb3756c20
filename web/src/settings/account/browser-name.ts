// User agents also name the browsers and systems that they descend from, so the order matters.

const BROWSERS = {
  Edg: "Edge",
  OPR: "Opera",
  Firefox: "Firefox",
  FxiOS: "Firefox",
  Chrome: "Chrome",
  CriOS: "Chrome",
  Safari: "Safari",
};
const SYSTEMS = {
  iPhone: "iPhone",
  iPad: "iPad",
  Android: "Android",
  CrOS: "ChromeOS",
  Windows: "Windows",
  Macintosh: "macOS",
  Linux: "Linux",
};

export function browserName(userAgent: string) {
  const first = (names: Record<string, string>) =>
    Object.entries(names).find(([mark]) => userAgent.includes(mark))?.[1];
  const browser = first(BROWSERS) ?? "Unknown browser";
  const system = first(SYSTEMS);
  return system ? `${browser} on ${system}` : browser;
}
