import { button, el } from "../dom";
import { significant } from "../format";
import { FieldError, field, textInput } from "../widgets/fields";
import { NOT_NEGATIVE, NumberField, SECONDS } from "../widgets/numbers";

export interface Press {
  name: string;
  from: string;
  until: string;
}

/** In seconds: when a new key first goes down, how long it is held, and the rest before the next. */
const [FIRST_PRESS, HOLD, REST] = [0.5, 1, 0.5];

interface Row {
  name: HTMLInputElement;
  from: NumberField;
  until: NumberField;
}

/** The keys to press, a row for each. */
export class Keys {
  private readonly list = el("div", "keys");
  private readonly rows = new Set<Row>();
  readonly element = el(
    "div",
    "field",
    this.list,
    button("Add a key", () => this.add("").focus(), "quiet"),
  );

  constructor(private readonly onEdit: () => void) {
    this.list.oninput = onEdit;
  }

  get names(): string[] {
    return [...this.rows].map(({ name }) => name.value.trim());
  }

  set(presses: Press[]): void {
    this.rows.clear();
    this.list.replaceChildren();
    presses.forEach((press) => this.append(press));
  }

  /** Adds a key that is pressed after all the others. */
  add(name: string): HTMLInputElement {
    const ends = [...this.rows].map(({ until }) => parseFloat(until.control.value) + REST || 0);
    const from = Math.max(FIRST_PRESS, ...ends);
    return this.append({ name, from: significant(from), until: significant(from + HOLD) });
  }

  /** Each as the probe takes it. It throws a `FieldError`. */
  read(): string[] {
    return [...this.rows].map(({ name, from, until }) => {
      const key = name.value.trim();
      if (!/^\S+$/.test(key)) throw new FieldError(name, "Type the key's name, as one word.");
      const [down, up] = [from.value, until.optional];
      if (up !== undefined && up <= down) {
        throw new FieldError(until.control, "A key comes up after it goes down.");
      }
      return `${key}@${down.toFixed(6)}-${up?.toFixed(6) ?? ""}`;
    });
  }

  private append(press: Press): HTMLInputElement {
    const time = { units: () => SECONDS, range: NOT_NEGATIVE };
    const row = {
      name: textInput(press.name),
      from: new NumberField("Down at (s)", press.from, time),
      until: new NumberField("Up at (s)", press.until, time),
    };
    row.until.control.placeholder = "never";
    const remove = button(
      "✕",
      () => {
        this.rows.delete(row);
        element.remove();
        this.onEdit();
      },
      "quiet",
    );
    remove.ariaLabel = "Remove this key";
    const fields = [field("Key", row.name), row.from.element, row.until.element, remove];
    const element = this.list.appendChild(el("div", "key", ...fields));
    this.rows.add(row);
    return row.name;
  }
}
