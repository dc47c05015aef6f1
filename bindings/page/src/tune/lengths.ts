import type { Units } from "../numbers";
import { field, select } from "../widgets/fields";

const NAMES = { px: "pixels", m: "metres", cm: "centimetres" };

/** A calculator's unit of length. It changes no number. Typing `64px` in a field chooses it too. */
export class Lengths {
  private readonly menu = select(NAMES);
  readonly element = field("Lengths in", this.menu);

  constructor(unit: keyof typeof NAMES) {
    this.menu.value = unit;
  }

  get unit(): string {
    return this.menu.value;
  }

  /** The ways to write the unit, over this power of a second. */
  per(power: 0 | 1 | 2): () => Units {
    const endings = [[""], ["/s"], ["/s²", "/s^2", "/s2"]][power] ?? [];
    return () => Object.fromEntries(endings.map((ending) => [this.unit + ending, 1]));
  }

  follow(...controls: HTMLInputElement[]): void {
    for (const control of controls) {
      control.addEventListener("input", () => {
        const [, unit] = /[\d\s](px|cm|m)\b/.exec(control.value) ?? [];
        if (unit) this.menu.value = unit;
      });
    }
  }
}
