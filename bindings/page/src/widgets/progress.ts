import { button, el, fill } from "../dom";

/** Work that ends sooner than this shows no bar. */
const TICK_MS = 300;

/** A bar with the time taken and a button that cancels, as Escape does. */
export class Progress {
  readonly element = el("div", { className: "progress", hidden: true });
  private readonly activity = el("span", { role: "status" });
  private readonly bar = el("progress", { ariaLabel: "Progress" });
  private readonly elapsed = el("span", "elapsed");
  private readonly action = button("", () => {});
  private timer: ReturnType<typeof setInterval> | undefined;

  constructor(private readonly cancel: () => void) {
    fill(this.element, this.activity, this.bar, this.elapsed, this.action);
  }

  private readonly onKey = ({ key }: KeyboardEvent): void => {
    if (key === "Escape" && this.element.checkVisibility()) this.cancel();
  };

  begin(): void {
    const start = performance.now();
    clearInterval(this.timer);
    addEventListener("keydown", this.onKey);
    this.describe("Working");
    this.bar.hidden = this.elapsed.hidden = false;
    this.setAction("Cancel", this.cancel);
    this.timer = setInterval(() => {
      this.element.hidden = false;
      this.elapsed.textContent = `${((performance.now() - start) / 1000).toFixed(0)} s`;
    }, TICK_MS);
  }

  describe(activity: string): void {
    this.activity.textContent = `${activity}…`;
    this.bar.removeAttribute("value");
  }

  /** A stage that is complete is followed by work of unknown length. */
  advance(done: number, total: number): void {
    if (done < total) this.bar.value = done / total;
    else this.bar.removeAttribute("value");
  }

  end(): void {
    this.stopClock();
    this.element.hidden = true;
  }

  get offersRetry(): boolean {
    return this.timer === undefined && !this.element.hidden;
  }

  offerRetry(retry: () => void): void {
    this.stopClock();
    this.activity.textContent = "Cancelled.";
    this.bar.hidden = this.elapsed.hidden = true;
    this.setAction("Run again", retry);
  }

  private stopClock(): void {
    removeEventListener("keydown", this.onKey);
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private setAction(label: string, onclick: () => void): void {
    Object.assign(this.action, { textContent: label, onclick });
  }
}
