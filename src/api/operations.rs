//! Every operation by name, for a caller in another language.

use truearc_infer::Difference;
use truearc_measure::{Report, SurveyResults};
use truearc_message::error::{Error, Result};
use truearc_message::names::unknown_name;

use super::aim::{AimRequest, aim};
use super::aimed::Aimed;
use super::caller::Caller;
use super::check::{CheckRequest, check};
use super::compare::{CompareRequest, compare};
use super::convert::{Conversion, ConvertRequest, convert};
use super::diff::{DiffRequest, diff};
use super::events::{Events, EventsRequest, events};
use super::identify::{Identified, IdentifyRequest, identify};
use super::json::request_from_json;
use super::response::Response;
use super::rows::Rows;
use super::rules::{Catalogue, CatalogueRequest, Rules, RulesRequest, catalogue, rules};
use super::simulate::{SimulateRequest, simulate};
use super::trace::{TraceRequest, trace};

/// Lists each operation once: its name, its request and its result.
macro_rules! operations {
    ($($name:ident: $request:ident -> $result:ty;)*) => {
        /// Runs the operation of this name on a request in JSON, and gives the response in JSON.
        /// `schemas/requests.schema.json` and `schemas/responses.schema.json` describe them.
        ///
        /// # Errors
        ///
        /// As the operation, and as [`request_from_json`].
        pub fn call(operation: &str, request: &str, caller: &dyn Caller) -> Result<String> {
            let response = match operation {
                $(stringify!($name) => {
                    let request: $request = request_from_json(request, caller.spelling())?;
                    let response: Response<$result> = $name(&request, caller)?;
                    serde_json::to_string(&response)
                })*
                _ => {
                    let known = [$(stringify!($name)),*];
                    return Err(Error::invalid(unknown_name("operation", operation, &known)));
                }
            };
            response.map_err(Error::invalid)
        }

        /// The request of each operation.
        #[cfg(all(test, feature = "schema"))]
        #[derive(schemars::JsonSchema)]
        #[allow(dead_code, reason = "only its schema is used")]
        struct Requests {
            $($name: $request,)*
            check_step: super::steps::CheckStepRequest,
            check_rates: super::steps::RatesRequest,
            probe: super::probe::ProbeRequest,
            suite: super::suite::SuiteRequest,
        }

        /// The response of each operation, and the error of any.
        #[cfg(all(test, feature = "schema"))]
        #[derive(schemars::JsonSchema)]
        #[allow(dead_code, reason = "only its schema is used")]
        struct Responses {
            $($name: Response<$result>,)*
            probe: Response<truearc_probe::Probed>,
            suite: Response<truearc_suite::SuiteReport>,
            error: Error,
        }
    };
}

operations! {
    aim: AimRequest -> Aimed;
    catalogue: CatalogueRequest -> Catalogue;
    check: CheckRequest -> Report;
    compare: CompareRequest -> SurveyResults;
    convert: ConvertRequest -> Conversion;
    diff: DiffRequest -> Difference;
    events: EventsRequest -> Events;
    identify: IdentifyRequest -> Identified;
    rules: RulesRequest -> Rules;
    simulate: SimulateRequest -> Rows;
    trace: TraceRequest -> Rows;
}

#[cfg(all(test, feature = "schema"))]
mod tests {
    use schemars::generate::SchemaSettings;
    use strum::IntoEnumIterator;
    use truearc_message::setting::Setting;

    use super::{Requests, Responses};

    #[test]
    fn schemas_match_the_types() {
        let requests = SchemaSettings::draft07().for_deserialize().into_generator();
        let responses = SchemaSettings::draft07().for_serialize().into_generator();
        truearc_testing::assert_schema("requests", &requests.into_root_schema_for::<Requests>());
        truearc_testing::assert_schema("responses", &responses.into_root_schema_for::<Responses>());
    }

    #[test]
    fn every_setting_that_a_message_suggests_is_an_option() {
        let schema = schemars::schema_for!(Requests).to_value();
        let requests = schema["$defs"].as_object().unwrap().values();
        let fields: Vec<&String> = requests
            .filter_map(|it| it["properties"].as_object())
            .flat_map(|it| it.keys())
            .collect();
        for setting in Setting::iter().map(<&str>::from) {
            assert!(fields.iter().any(|field| *field == setting), "{setting}");
        }
    }
}
