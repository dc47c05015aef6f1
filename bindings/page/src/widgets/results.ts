import { type Child, el, fill } from "../dom";
import type { Display } from "../engine/runner";
import { problem, verdict } from "./blocks";
import { FieldError } from "./fields";

/** What a tab shows. On a narrow screen its inputs come between the two. */
export interface View {
  answer: Child[];
  details?: Child[];
}

/** Finds the element that has taken the place of one that was redrawn. */
type Successor = () => HTMLElement | undefined;

/** A tab's answer. It is dimmed from the moment that it is out of date, and then cannot be copied. */
export class Results implements Display {
  readonly answer = el("div", "answer");
  private readonly details = el("div", "details");
  readonly element = el("div", "results", this.answer, this.details);
  onNeeded: (() => void) | undefined;
  private unflag: (() => void) | undefined;
  private toCopy: Successor | undefined;

  constructor() {
    // From the press on, since the button may be redrawn before it is let go.
    for (const type of ["pointerdown", "click"]) {
      this.element.addEventListener(type, (event) => this.deferCopy(event), { capture: true });
    }
  }

  show({ answer, details = [] }: View): void {
    const focused = this.successorOf(document.activeElement);
    this.unflag?.();
    fill(this.answer, ...answer);
    fill(this.details, ...details);
    focused?.()?.focus({ preventScroll: true });
  }

  fail(error: Error): void {
    if (!(error instanceof FieldError)) return this.show({ answer: [problem(error.message)] });
    this.show({ answer: [verdict("plain", `Check “${error.label}”`, error.message)] });
    this.unflag = error.flag();
  }

  setCurrent(isCurrent: boolean): void {
    this.element.ariaBusy = String(!isCurrent);
    if (!isCurrent) return;
    this.toCopy?.()?.click();
    this.toCopy = undefined;
  }

  /** A press on Copy waits for the answer to what is typed now. */
  private deferCopy(event: Event): void {
    const { target } = event;
    if (this.element.ariaBusy !== "true") return;
    if (!(target instanceof Element && target.matches(".copy"))) return;
    event.stopPropagation();
    this.toCopy = this.successorOf(target);
    this.onNeeded?.();
  }

  private successorOf(old: Element | null): Successor | undefined {
    if (!old || !this.element.contains(old)) return undefined;
    const alike = (): HTMLElement[] =>
      [...this.element.querySelectorAll<HTMLElement>(old.localName)].filter(
        ({ className }) => className === old.className,
      );
    const place = alike().findIndex((element) => element === old);
    return () => alike()[place];
  }
}
