// The only module that touches the engine. It runs off the main thread.

import { Scenario, TruearcError, run } from "truearc";
import type { Operations, Reply, Request } from "./protocol";

/** `simulate` prints every frame, and the page shows no report this long. */
const MOST_CHARACTERS = 2_000_000;

const reply = (message: Reply): void => postMessage(message);

const operations: Operations = {
  async run(args, files) {
    const read = Object.entries(files).map(async ([name, content]) => {
      const data =
        typeof content === "string" ? content : new Uint8Array(await content.arrayBuffer());
      return [name, data] as const;
    });
    const output = run(args, Object.fromEntries(await Promise.all(read)), (done, total) =>
      reply({ kind: "progress", done, total }),
    );
    return { ...output, text: output.text.slice(0, MOST_CHARACTERS) };
  },
  golden: (toml) => Scenario.fromToml(toml).golden(),
};

function explain(error: unknown): string {
  if (error instanceof TruearcError) return `error: ${error.message}`;
  return `truearc stopped, for lack of memory or through a fault of its own (${String(error)})`;
}

onmessage = async ({ data }: MessageEvent<Request>) => {
  try {
    const operation = operations[data.operation] as (...parameters: unknown[]) => unknown;
    reply({ kind: "result", value: await operation(...data.parameters) });
  } catch (error) {
    reply({ kind: "failure", message: explain(error) });
  }
};
reply({ kind: "ready" });
