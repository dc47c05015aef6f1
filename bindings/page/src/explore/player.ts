import { button, el } from "../dom";
import { significant } from "../format";
import type { Plot } from "../plot/plot";

/** In seconds. A shorter or a longer motion is slowed down or sped up to fit. */
const [SHORTEST_PLAY, LONGEST_PLAY] = [2, 12];

/** Moves what is in a plot, as time plays or is dragged. */
export class Player {
  private readonly toggle = button("Play", () => (this.frame ? this.pause() : this.play()));
  private readonly share = el("input", { type: "range", max: "1", step: "0.002", value: "0" });
  private readonly clock = el("span", "elapsed");
  readonly element = el("div", "player", this.toggle, this.share, this.clock);
  private frame: number | undefined;

  private plot: Plot | undefined;

  constructor() {
    this.share.ariaLabel = "Time";
    this.share.oninput = () => {
      this.pause();
      this.show();
    };
  }

  attach(plot: Plot): void {
    this.plot = plot;
    this.show();
  }

  private get duration(): number {
    return this.plot?.duration ?? 0;
  }

  private show(share = this.share.valueAsNumber): void {
    const time = share * this.duration;
    this.plot?.showAt(time);
    this.clock.textContent = this.share.ariaValueText = `${significant(time, 3)} s`;
  }

  private play(): void {
    let [share, last] = [this.share.valueAsNumber, performance.now()];
    const advance = (): void => {
      if (!this.element.checkVisibility()) return this.pause();
      const now = performance.now();
      const length = Math.max(SHORTEST_PLAY, Math.min(this.duration, LONGEST_PLAY));
      [share, last] = [(share + (now - last) / 1000 / length) % 1, now];
      this.share.valueAsNumber = share;
      this.show(share);
      this.frame = requestAnimationFrame(advance);
    };
    this.toggle.textContent = "Pause";
    advance();
  }

  private pause(): void {
    if (this.frame) cancelAnimationFrame(this.frame);
    this.frame = undefined;
    this.toggle.textContent = "Play";
  }
}
