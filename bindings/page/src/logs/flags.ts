// The box of extra flags, which is read as a shell would read it.

/** Splits at spaces, but not within quotes. */
export function words(text: string): string[] {
  const unquote = (word: string): string => word.replace(/\\(')|'([^']*)'?|"([^"]*)"?/g, "$1$2$3");
  return (text.match(/(?:\\'|[^\s'"]|'[^']*'?|"[^"]*"?)+/g) ?? []).map(unquote);
}

/** Each flag, with the values that follow it. */
export function flagGroups(text: string): string[][] {
  const groups: string[][] = [];
  for (const word of words(text)) {
    const last = groups.at(-1);
    if (word.startsWith("--")) groups.push(word.split(/=(.*)/, 2));
    else if (last) last.push(word);
    else groups.push([word]);
  }
  return groups;
}

/** The flag that a message ends in, which is how the command suggests one. */
export function suggestion(message: string): string | undefined {
  return /(?<= )--[a-z][a-z-]*(?: (?:'.*'|[^\s']+))?$/.exec(message.trimEnd())?.[0];
}

/** `text` with `flag` at its end, in place of any earlier value of that flag. */
export function withFlag(text: string, flag: string): string {
  const name = flag.split(" ")[0];
  const others = text.split(/(?:^|\s+)(?=--)/).filter((part) => part.split(/[\s=]/)[0] !== name);
  return [...others, flag].join(" ").trim();
}

/** The capitals that end a flag and stand for a value that only the user knows, as in `--hz N`. */
export function blank(flag: string): string | undefined {
  return / ([A-Z](?:,[A-Z])*)$/.exec(flag)?.[1];
}
