import type { Order, Reply, Result, Service, Services } from "./protocol";

/** The bundled worker, which the build supplies. */
declare const WORKER_SOURCE: string;

const workerUrl = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

/** What a call rejects with when its answer is no longer wanted. */
export class Stopped extends Error {}

/** A worker that takes one call at a time. It starts when needed, and again after a stop. */
export class Engine {
  private worker: Worker | undefined;
  private reject: ((reason: Error) => void) | undefined;

  constructor(private readonly onProgress: (done: number, total: number) => void) {}

  call<Name extends Service>(
    service: Name,
    ...parameters: Parameters<Services[Name]>
  ): Promise<Result<Name>> {
    const order: Order = { service, parameters };
    return new Promise((resolve, reject) => {
      this.reject = reject;
      this.worker?.postMessage(order);
      const worker = (this.worker ??= new Worker(workerUrl));
      worker.onerror = (event) => {
        event.preventDefault();
        this.stop(new Error(`the engine could not run in this browser: ${event.message}`));
      };
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if (data.kind === "ready") worker.postMessage(order);
        else if (data.kind === "progress") this.onProgress(data.done, data.total);
        // The engine may have run out of memory, so the next call gets a new one.
        else if (data.kind === "failure") this.stop(new Error(data.message));
        else {
          this.reject = undefined;
          // A user's code may have changed the worker, or left timers in it.
          if (service === "play") this.stop();
          resolve(data.value as Result<Name>);
        }
      };
    });
  }

  /** Ends the worker, and any call that is running. */
  stop(reason: Error = new Stopped()): void {
    this.worker?.terminate();
    this.reject?.(reason);
    this.worker = this.reject = undefined;
  }
}
