// Bundles the package into one module with the WebAssembly inside, so that no bundler or server
// needs to be told about a second file.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { buildSync } from "esbuild";

const wasm = readFileSync("generated/truearc_wasm_bg.wasm");
writeFileSync("generated/truearc.deflate", deflateRawSync(wasm, { level: 9 }));
const inflater = readFileSync("../node_modules/fflate/LICENSE", "utf8");

rmSync("lib", { recursive: true, force: true });
buildSync({
  entryPoints: ["src/index.ts"],
  outfile: "lib/index.js",
  bundle: true,
  format: "esm",
  target: "es2022",
  loader: { ".deflate": "binary" },
  footer: { js: `/*! Includes fflate.\n\n${inflater}*/` },
});
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  copyFileSync(`../../${licence}`, `lib/${licence}`);
}
