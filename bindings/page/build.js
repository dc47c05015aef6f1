// Bundles the page, its worker and the engine into one file: dist/truearc.html.

import { createHash } from "node:crypto";
import { mkdir, readFile, readdir, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { call, catalogue } from "truearc";
import { logOptions } from "./log-options.js";

const here = (path) => new URL(path, import.meta.url);

async function bundle(entry, options) {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(here(entry))],
    bundle: true,
    minify: true,
    write: false,
    target: "es2022",
    ...options,
  });
  return outputFiles[0].text;
}

// Only a classic worker starts from a file:// page, so the engine's top-level await is wrapped.
const worker = await bundle("src/engine/worker.ts", {
  format: "esm",
  banner: { js: '"use strict";(async()=>{' },
  footer: { js: "})().catch(reportError);" },
});
const script = await bundle("src/main.ts", {
  format: "iife",
  loader: { ".log": "text" },
  define: {
    WORKER_SOURCE: JSON.stringify(worker),
    LISTS: JSON.stringify({
      catalogue: catalogue(),
      rules: call("rules", {}).result.rules,
      logOptions: logOptions(),
    }),
  },
});
const style = await bundle("src/styles/index.css");

const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
const policy = [
  "default-src 'none'",
  // The worker compiles the engine, and a user's code. It inherits this policy.
  `script-src ${hash(script)} 'unsafe-eval'`,
  `style-src ${hash(style)}`,
  "worker-src blob:",
  "img-src data:",
  "form-action 'none'",
  "base-uri 'none'",
];

const engine = new URL(".", import.meta.resolve("truearc"));
const engineLicences = (await readdir(engine)).filter((name) => /^(LICENSE|NOTICES)/.test(name));
const licences = [
  ...engineLicences.map((name) => [`truearc: ${name}`, new URL(name, engine)]),
  ...["uplot", "fflate"].map((name) => [name, here(`../node_modules/${name}/LICENSE`)]),
];
const notices = await Promise.all(
  licences.map(async ([name, url]) => `== ${name}\n\n${await readFile(url, "utf8")}`),
);

const parts = {
  policy: `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}" />`,
  style: `<style>${style}</style>`,
  script: `<script>${script}</script>`,
  licences: notices.join("\n\n").replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
};
const template = await readFile(here("src/index.html"), "utf8");
const page = template.replace(/<!-- (\w+) -->/g, (_, name) => parts[name]);
await mkdir(here("../../dist"), { recursive: true });
await writeFile(here("../../dist/truearc.html"), page);
console.log(`dist/truearc.html: ${(page.length / 1e6).toFixed(1)} MB`);
