import { el } from "../dom";

/** In pixels. The style sheet has the same. */
const LINE_HEIGHT = 18;

/** A text area with line numbers, in which one line can be marked. */
export class CodeBox {
  readonly input = el("textarea", { spellcheck: false, wrap: "off", autocapitalize: "off" });
  private readonly numbers = el("div", { className: "numbers", ariaHidden: "true" });
  private readonly stripe = el("div", { className: "stripe", hidden: true });
  readonly element = el("div", "code-box", this.stripe, this.numbers, this.input);
  private lineCount = 1;
  private marked: number | undefined;

  constructor() {
    this.input.addEventListener("scroll", () => this.draw());
    this.input.addEventListener("input", () => this.changed());
    new ResizeObserver(() => this.draw()).observe(this.input);
  }

  set(text: string): void {
    this.input.value = text;
    this.input.setSelectionRange(0, 0);
    this.input.scrollTo(0, 0);
    this.changed();
  }

  /** Marks a line, counted from 1. It is scrolled to, unless someone is typing. */
  mark(line: number | null | undefined): void {
    this.marked = line && line <= this.lineCount ? line : undefined;
    if (this.marked && document.activeElement !== this.input) {
      const above = Math.floor(this.input.clientHeight / LINE_HEIGHT / 2);
      this.input.scrollTop = (this.marked - 1 - above) * LINE_HEIGHT;
    }
    this.draw();
  }

  private changed(): void {
    this.lineCount = this.input.value.split("\n").length;
    this.mark(undefined);
  }

  /** Only the numbers that can be seen are made. */
  private draw(): void {
    const { scrollTop, clientHeight } = this.input;
    const above = Math.floor(scrollTop / LINE_HEIGHT);
    const length = Math.min(Math.ceil(clientHeight / LINE_HEIGHT) + 1, this.lineCount - above);
    const lines = Array.from({ length }, (_, index) => above + index + 1);
    this.numbers.replaceChildren(
      ...lines.map((line) => el("div", line === this.marked ? "marked" : "", String(line))),
    );
    const shift = (line: number): string => `0 ${(line - 1) * LINE_HEIGHT - scrollTop}px`;
    this.numbers.style.translate = shift(above + 1);
    this.stripe.style.translate = shift(this.marked ?? 1);
    this.stripe.hidden = !this.marked;
  }
}
