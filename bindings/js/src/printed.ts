/** @internal A game's state as one line of a log. */
export function printed(state: unknown): string {
  return JSON.stringify(state, (_, value: unknown) => {
    if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
    return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
  });
}
