/** The path parameter of a model or a source. */
export const byName = (name: string) => ({ params: { path: { name } } });
