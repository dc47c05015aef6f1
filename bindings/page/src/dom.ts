export type Child = Node | string | false | null | undefined;

type Properties<Element> = Partial<Omit<Element, "innerHTML" | "outerHTML" | "style">>;

/** Makes an element. Strings become text nodes, so nothing that a user wrote is read as markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  classOrProperties: string | Properties<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (typeof classOrProperties === "string") element.className = classOrProperties;
  else Object.assign(element, classOrProperties);
  fill(element, ...children);
  return element;
}

/** Replaces an element's children with those that are present. */
export function fill(element: Element, ...children: Child[]): void {
  const present = children.filter((child): child is Node | string => Boolean(child));
  // One that stays is not taken out, since that would end a drag or take the focus.
  for (const old of [...element.childNodes]) if (!present.includes(old)) old.remove();
  present.forEach((child, at) => {
    const there = element.childNodes[at];
    if (!there) element.append(child);
    else if (there !== child) there.before(child);
  });
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return el("button", { type: "button", className, onclick }, label);
}
