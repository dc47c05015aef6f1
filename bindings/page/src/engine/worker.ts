// The only module that touches the engine. It runs off the main thread.

import { Scenario, TruearcError, call } from "truearc";
import type { Input, Order, Reply, Services } from "./protocol";

const reply = (message: Reply): void => postMessage(message);

/** A field's value, with the bytes of any Blob in it. */
async function loaded(value: unknown): Promise<unknown> {
  if (Array.isArray(value)) return Promise.all(value.map(loaded));
  const { name, text } = (value ?? {}) as Partial<Input>;
  return text instanceof Blob ? { name, text: new Uint8Array(await text.arrayBuffer()) } : value;
}

const services: Services = {
  async run(operation, fields) {
    const request: Record<string, unknown> = {};
    for (const [field, value] of Object.entries(fields)) request[field] = await loaded(value);
    const onProgress = (done: number, total: number) => reply({ kind: "progress", done, total });
    try {
      return { response: call(operation, request, { onProgress, spelling: "form" }) };
    } catch (error) {
      if (!(error instanceof TruearcError)) throw error;
      const { message, file, line, suggestions, notes } = error;
      return { refusal: { message, file, line, suggestions, notes } };
    }
  },
  golden: (toml) => Scenario.fromToml(toml).golden(),
};

function explain(error: unknown): string {
  if (error instanceof TruearcError) return error.message;
  return `truearc stopped, for lack of memory or through a fault of its own (${String(error)})`;
}

onmessage = async ({ data }: MessageEvent<Order>) => {
  try {
    const service = services[data.service] as (...parameters: unknown[]) => unknown;
    reply({ kind: "result", value: await service(...data.parameters) });
  } catch (error) {
    reply({ kind: "failure", message: explain(error) });
  }
};
reply({ kind: "ready" });
