// The engine's side of the page. It runs off the main thread.

import { Scenario, TruearcError, call } from "truearc";
import { play } from "./game";
import type { Input, Made, Order, Reply, Services } from "./protocol";

const reply: (message: Reply) => void = postMessage.bind(globalThis);

async function contentOf({ text }: Input): Promise<string | Uint8Array> {
  return text instanceof Blob ? new Uint8Array(await text.arrayBuffer()) : text;
}

/** A field's value, with each scenario or log as the engine takes it. */
async function loaded(value: unknown): Promise<unknown> {
  if (Array.isArray(value)) return Promise.all(value.map(loaded));
  if (typeof value !== "object" || value === null) return value;
  const source = value as Input | Made;
  return "keys" in source
    ? { name: "scenario", text: new Scenario(source.keys).toToml() }
    : { name: source.name, text: await contentOf(source) };
}

const services: Services = {
  async run(operation, fields) {
    const request: Record<string, unknown> = {};
    const onProgress = (done: number, total: number) => reply({ kind: "progress", done, total });
    try {
      for (const [field, value] of Object.entries(fields)) request[field] = await loaded(value);
      return { response: call(operation, request, { onProgress, spelling: "form" }) };
    } catch (error) {
      if (!(error instanceof TruearcError)) throw error;
      const { message, file, line, suggestions, notes } = error;
      return { refusal: { message, file, line, suggestions, notes } };
    }
  },
  keys: async (scenario) => Scenario.fromToml(await contentOf(scenario)).toJSON(),
  golden: async (scenario) => Scenario.fromToml(await contentOf(scenario)).golden(),
  play,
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
