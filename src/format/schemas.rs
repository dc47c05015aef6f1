//! The JSON Schemas in `schemas/` are generated from the types that read the files.

use std::{env, fs, path::Path};

#[test]
fn schemas_match_the_readers() {
    let scenario = schemars::schema_for!(crate::scenario::ScenarioTable);
    let golden = schemars::schema_for!(super::golden::GoldenFile);
    for (name, schema) in [("scenario", scenario), ("golden", golden)] {
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("schemas/{name}.schema.json"));
        let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
        if env::var_os("UPDATE_SCHEMAS").is_some() {
            fs::write(&path, &text).unwrap();
        }
        let stored: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        assert_eq!(stored, schema.to_value(), "rerun with UPDATE_SCHEMAS=1");
    }
}
