/** The WebAssembly module, ready on import. */
import { inflateSync } from "fflate";

import deflated from "../generated/truearc.deflate";
import { initSync } from "../generated/truearc_wasm.js";

initSync({ module: inflateSync(deflated) });

export { Solved, Special, catalogue, run } from "../generated/truearc_wasm.js";
