use serde_json::json;

use super::cases;
use crate::rcon::*;

#[test]
fn cases_hold() {
    for case in cases(include_str!("../../data/rcon.jsonl"), 11, &[]) {
        let mut json = case.value.clone();
        json["kind"] = json!(case.message);
        if case.message.contains("Response") {
            case.holds_as::<Message<Response>>(&json);
        } else {
            case.holds_as::<Message<Request>>(&json);
        }
    }
}
