const FILTERS = ["workspace", "user", "action", "source", "door", "change", "from", "to"] as const;

/** The filters in the URL. `from` and `to` are local days, and both are included. */
export type Search = Partial<Record<(typeof FILTERS)[number], string>>;

export function parseSearch(search: Record<string, unknown>): Search {
  // The router reads a source called 2027 as a number.
  const asText = (value: unknown) => (value === undefined || value === "" ? undefined : `${value}`);
  return Object.fromEntries(FILTERS.map((name) => [name, asText(search[name])]));
}
