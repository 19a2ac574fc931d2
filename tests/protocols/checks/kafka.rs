use super::{all_hold, cases};
use crate::kafka::*;

#[test]
fn cases_hold() {
    let binary = ["records.key", "records.value", "records.headers.value"];
    let cases = cases(include_str!("../../data/kafka-batch.jsonl"), 12, &binary);
    let refusals = [
        "Batch at byte 17: the checksum is 0x482a6e81, but the bytes give 0x5b88f6f6",
        "Batch.seal at byte 16: wrong magic: expected u8(2)",
        "Batch.records.Gzip[1] at byte 61: the value runs past the length declared for it",
        "Batch.records.Gzip at byte 61: invalid gzip",
    ];
    all_hold::<Batch>(&cases, &refusals);
}
