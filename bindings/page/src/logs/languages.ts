// The languages that a fix is given in, and the line that prints a log in each.

import type { Child } from "../dom";
import { copyable } from "../widgets/blocks";
import { select } from "../widgets/fields";

const LANGUAGES = {
  gdscript: ["Godot (GDScript)", 'print(t, " ", global_position)'],
  csharp: ["Unity (C#)", 'Debug.Log($"t={t} pos={transform.position.ToString("F4")}");'],
  javascript: ["JavaScript", "console.log(`t=${t} x=${x} y=${y}`);"],
  python: ["Python", 'print(f"t={t} x={x} y={y}")'],
  lua: ["Lua", 'print(("t=%f x=%f y=%f"):format(t, x, y))'],
  rust: ["Rust", 'println!("t={t} x={x} y={y}");'],
} as const;

export function languageSelect(): HTMLSelectElement {
  const named = Object.entries(LANGUAGES).map(([id, [label]]) => [id, label]);
  return select({ "": "A plain formula", ...Object.fromEntries(named) });
}

export const HOW_TO_LOG =
  "Add dt to a time t on every frame, and print this after the body has moved. Play the same keys at two frame rates.";

export function printLines(): Child[] {
  return Object.values(LANGUAGES).map(([label, line]) => copyable(label, line));
}
