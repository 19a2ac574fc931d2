use serde_json::json;

use super::{cases, variant};
use crate::postgres::*;

#[test]
fn cases_hold() {
    for case in cases(include_str!("../../data/postgres.jsonl"), 24, &["params", "columns"]) {
        if let Some(kind) = case.message.strip_prefix("Authentication") {
            case.holds_as::<Backend>(&json!({ "Authentication": variant(kind, &case.value) }));
        } else if case.is_in::<Backend>() {
            case.holds_in::<Backend>();
        } else if case.is_in::<Frontend>() {
            case.holds_in::<Frontend>();
        } else {
            case.holds_in::<Opening>();
        }
    }
}
