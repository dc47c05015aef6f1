/** The WebAssembly module, ready on import. */
import { inflateSync } from "fflate";

import deflated from "../generated/truearc.deflate";
import { initSync } from "../generated/truearc_wasm.js";

initSync({ module: inflateSync(deflated) });

export {
  Refusal,
  Solved,
  Special,
  call,
  check_rates,
  check_step,
  decode,
  probe,
  suite,
} from "../generated/truearc_wasm.js";
