//! The JSON Schemas in `schemas/` are generated from the types that read the files.

use truearc_testing::assert_schema;

#[test]
fn schemas_match_the_readers() {
    assert_schema("scenario", &schemars::schema_for!(truearc_model::scenario::ScenarioTable));
    assert_schema("golden", &schemars::schema_for!(super::golden::GoldenFile));
}
