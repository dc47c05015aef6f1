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
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return el("button", { type: "button", className, onclick }, label);
}
