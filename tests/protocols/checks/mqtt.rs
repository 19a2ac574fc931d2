use super::{cases, refusal};
use crate::mqtt::*;

#[test]
fn cases_hold() {
    let binary = ["payload", "will_message", "password"];
    for case in cases(include_str!("../../data/mqtt.jsonl"), 25, &binary) {
        case.holds_in::<Message>();
    }
}

#[test]
fn refuses_reserved_bits_and_a_qos_of_3() {
    assert_eq!(refusal::<Message>(b"\xc1\0"), "PingReq at byte 0: wrong magic: expected u4(0)");
    assert_eq!(
        refusal::<Message>(b"\x36\x04\0\0\0\x01"),
        "Publish.qos at byte 0: 3 is above the maximum of 2"
    );
}
