/** Appends the index of a `forEach` item to its name, as the engine does in an error's path. */
export const formatItemName = (name: string, itemIndex: number | undefined): string =>
  itemIndex === undefined ? name : `${name}[${itemIndex}]`;
