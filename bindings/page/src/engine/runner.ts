import type { Operation } from "truearc";
import { Progress } from "../widgets/progress";
import { Engine, Stopped } from "./engine";
import type { Fields, Outcome } from "./protocol";

/** How long a job may go on once it is out of date. Ending it costs a new worker. */
const GRACE_MS = 500;
const TYPING_PAUSE_MS = 350;
const SETTLE_MS = 150;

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

/** Where the jobs' work is shown. */
export interface Display {
  /** Gets what a job throws. */
  fail(error: Error): void;
  /** Hears whether what it shows is the answer to the newest job. */
  setCurrent?(isCurrent: boolean): void;
  /** The runner sets this. The display calls it to start a job that is being held back. */
  onNeeded?: (() => void) | undefined;
}

/** Runs the newest job that it was given in a worker, with a progress bar that can cancel it. */
export class Runner {
  readonly progress = new Progress(() => this.cancel());
  private readonly engine = new Engine((done, total) => this.progress.advance(done, total));
  private held: Job | undefined;
  private waiting: Job | undefined;
  private running: { job: Job; isWanted: boolean } | undefined;
  private pause: ReturnType<typeof setTimeout> | undefined;
  private deadline: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly display: Display) {
    display.onNeeded = () => this.held && this.start(this.held);
  }

  start(job: Job): void {
    this.hold(undefined);
    this.waiting = job;
    if (!this.running) void this.drain();
  }

  /** Starts a job when typing pauses. */
  startSoon(job: Job): void {
    this.hold(job);
    this.pause = setTimeout(() => this.start(job), TYPING_PAUSE_MS);
  }

  /** Puts all work so far out of date, and keeps a job until it is started or needed. */
  hold(job: Job | undefined): void {
    clearTimeout(this.pause);
    [this.held, this.waiting] = [job, undefined];
    this.display.setCurrent?.(false);
    if (!this.running) return;
    this.running.isWanted = false;
    this.deadline ??= setTimeout(() => this.engine.stop(), GRACE_MS);
  }

  /** Ends all work at once, and frees the worker. */
  abandon(): void {
    this.hold(undefined);
    this.engine.stop();
    this.progress.end();
  }

  private cancel(): void {
    if (!this.running) return;
    const job = this.held ?? this.waiting ?? this.running.job;
    this.hold(job);
    this.engine.stop();
    this.progress.offerRetry(() => this.start(job));
  }

  private async drain(): Promise<void> {
    while (this.waiting) {
      const running = (this.running = { job: this.waiting, isWanted: true });
      this.waiting = undefined;
      this.progress.begin();
      try {
        await running.job(this.task(running));
      } catch (error) {
        if (running.isWanted) this.display.fail(error as Error);
      }
      clearTimeout(this.deadline);
      this.deadline = undefined;
    }
    this.running = undefined;
    if (!this.progress.offersRetry) this.progress.end();
    this.display.setCurrent?.(!this.held);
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
