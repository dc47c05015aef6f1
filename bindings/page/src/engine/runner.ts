import type { Operation } from "truearc";
import { Progress } from "../widgets/progress";
import { Engine, Stopped } from "./engine";
import type { Fields, Outcome } from "./protocol";

/** How long a job may go on once a newer one waits. Ending it costs a new worker. */
const GRACE_MS = 500;

/** What a job may do. Each of these rejects once the job is cancelled or out of date. */
export interface Task {
  call: Engine["call"];
  run<Name extends Operation>(
    activity: string,
    operation: Name,
    fields: Fields<Name>,
  ): Promise<Outcome<Name>>;
  /** Waits, so that slow work is not begun while the input is still changing. */
  settle(): Promise<void>;
}

export type Job = (task: Task) => Promise<void>;

const SETTLE_MS = 150;

/** Runs the newest job that it was given in a worker, with a progress bar that can cancel it. */
export class Runner {
  readonly progress = new Progress(() => this.cancel());
  private readonly engine = new Engine((done, total) => this.progress.advance(done, total));
  private waiting: Job | undefined;
  private running: { job: Job; isWanted: boolean } | undefined;
  private deadline: ReturnType<typeof setTimeout> | undefined;

  /** `results` is dimmed while it is out of date. `onFailure` gets what a job throws. */
  constructor(
    private readonly results: HTMLElement,
    private readonly onFailure: (message: string) => void,
  ) {}

  start(job: Job): void {
    this.waiting = job;
    if (!this.running) return void this.drain();
    this.running.isWanted = false;
    this.deadline ??= setTimeout(() => this.engine.stop(), GRACE_MS);
  }

  private cancel(): void {
    if (!this.running) return;
    const job = this.waiting ?? this.running.job;
    this.waiting = undefined;
    this.running.isWanted = false;
    this.engine.stop();
    this.results.classList.add("cancelled");
    this.progress.offerRetry(() => this.start(job));
  }

  private async drain(): Promise<void> {
    this.results.ariaBusy = "true";
    while (this.waiting) {
      const running = (this.running = { job: this.waiting, isWanted: true });
      this.waiting = undefined;
      this.results.classList.remove("cancelled");
      this.progress.begin();
      try {
        await running.job(this.task(running));
      } catch (error) {
        if (!(error instanceof Stopped)) this.onFailure((error as Error).message);
      }
      clearTimeout(this.deadline);
      this.deadline = undefined;
    }
    this.running = undefined;
    this.progress.end();
    this.results.ariaBusy = "false";
  }

  private task(running: { isWanted: boolean }): Task {
    const call: Task["call"] = (service, ...parameters) =>
      running.isWanted ? this.engine.call(service, ...parameters) : Promise.reject(new Stopped());
    return {
      call,
      run: <Name extends Operation>(activity: string, operation: Name, fields: Fields<Name>) => {
        this.progress.describe(activity);
        return call("run", operation, fields) as Promise<Outcome<Name>>;
      },
      settle: async () => {
        if (running.isWanted) await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
        if (!running.isWanted) throw new Stopped();
      },
    };
  }
}
