use super::{all_hold, cases};
use crate::serial::*;

#[test]
fn cases_hold() {
    let cases = cases(include_str!("../../data/cobs-slip.jsonl"), 12, &["payload"]);
    let (cobs, slip): (Vec<_>, _) =
        cases.into_iter().partition(|case| case.message.starts_with("cobs"));
    let refusals = [
        "CobsFrame.payload at byte 0: invalid COBS",
        "CobsFrame.payload at byte 0: the input ends at least 1 byte early",
    ];
    all_hold::<CobsFrame>(&cobs, &refusals);
    all_hold::<SlipFrame>(&slip, &[]);
}
