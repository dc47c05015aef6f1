//! Writes the JavaScript glue for a WebAssembly file. This is `wasm-bindgen --target web`, at the
//! version in the lock file, which it must match.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, input, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("expected a WebAssembly file, and a folder to write to".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(input).web(true)?.typescript(true).omit_default_module_path(true);
    Ok(bindgen.remove_name_section(true).generate(folder)?)
}
