// The pieces that results are made of.

import { type Child, button, el } from "../dom";
import { prose, sentence } from "../format";

export type Tone = "good" | "bad" | "plain";

export function verdict(tone: Tone, headline: string, ...details: Child[]): HTMLElement {
  const sign = el("span", { className: "sign", ariaHidden: "true" }, SIGNS[tone]);
  const words = el("div", { role: "status" }, el("h2", {}, headline), el("p", {}, ...details));
  return el("div", `verdict ${tone}`, sign, words);
}

const SIGNS = { good: "✓", bad: "✕", plain: "i" };

export function block(title: string, ...content: Child[]): HTMLElement {
  return el("div", "block", el("h3", {}, title), ...content);
}

/** A command's own message, which may point at a column of the line above. */
export function problem(message: string, ...actions: Child[]): HTMLElement {
  const lines = message.trimEnd().split("\n");
  const rest = lines.length > 1 && scrollable("pre", "Details", lines.slice(1).join("\n"));
  return el(
    "div",
    { className: "problem", role: "alert" },
    el("p", {}, ...prose(lines[0] ?? "")),
    rest,
    ...actions,
  );
}

/** The first cell of each row is its heading. */
export function table(label: string, head: string[], rows: Child[][]): HTMLElement {
  const row = ([first, ...rest]: Child[]): HTMLElement =>
    el("tr", {}, el("th", { scope: "row" }, first), ...rest.map((cell) => el("td", {}, cell)));
  const columns = el("tr", {}, ...head.map((name) => el("th", { scope: "col" }, name)));
  const parts = [el("thead", {}, columns), el("tbody", {}, ...rows.map(row))];
  return scrollable("div", label, el("table", {}, ...parts));
}

function scrollable(tag: "div" | "pre", ariaLabel: string, content: Child): HTMLElement {
  return el(tag, { className: "scrolls", role: "group", ariaLabel }, content);
}

/** Code of more characters than this is set small. */
const LONG_CODE = 48;

/** Code or a number, with a button that copies it. */
export function copyable(label: string, text: string): HTMLElement {
  const code = el("code", text.length > LONG_CODE ? "long" : "", text);
  const copy = button("Copy", async () => {
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(code);
      copy.textContent = "Selected";
    }
    setTimeout(() => (copy.textContent = "Copy"), 1500);
  });
  copy.className = "copy";
  copy.ariaLive = "polite";
  const caption = el("span", "caption", label);
  return el("div", { className: "copyable", role: "group", ariaLabel: label }, caption, code, copy);
}

export function notes(lines: string[]): Child {
  const item = (line: string): Child => el("li", {}, ...sentence(line));
  return lines.length > 0 && el("ul", "notes", ...[...new Set(lines)].map(item));
}

/** All that the command would print. */
export function fullReport(text: string): HTMLElement {
  return el("details", {}, el("summary", {}, "Full report"), scrollable("pre", "Report", text));
}
