/** Vectors, in the forms that games keep them in. */

/** An array, a typed array, or an object with `x`, `y` and `z`. A quaternion has `w` too. */
export type Vector = ArrayLike<number> | { x: number; y?: number; z?: number; w?: number };

const AXES = ["x", "y", "z", "w"] as const;

/** @internal The axes that an object has. They may be getters of its class. */
export function axesOf(value: unknown): [string, unknown][] {
  if (typeof value !== "object" || value === null) return [];
  const entries = AXES.map((axis): [string, unknown] => [axis, Reflect.get(value, axis)]);
  return entries.filter(([, part]) => part !== undefined);
}

/** @internal A vector of any form as an array. What is no vector gives `undefined`. */
export function componentsOf(value: unknown): number[] | undefined {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as number[]);
  const axes = axesOf(value);
  const hasNoGap = axes.length > 0 && axes.every(([axis], at) => axis === AXES[at]);
  return hasNoGap ? axes.map(([, part]) => part as number) : undefined;
}
