// What the engine lists. The build asks it once, so that menus need not wait for a worker.

interface Lists {
  catalogue: { name: string; toml: string }[];
  rules: { rule: string; basis: string }[];
}

declare const LISTS: Lists;

export const { catalogue, rules } = LISTS;
