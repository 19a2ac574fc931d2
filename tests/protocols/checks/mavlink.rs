use hex_literal::hex;

use super::{all_hold, cases, refusal};
use crate::mavlink::*;

#[test]
fn cases_hold() {
    let cases = cases(include_str!("../../data/mavlink.jsonl"), 13, &["signature"]);
    let refusals = [
        "Frame at byte 19: the checksum is 0x825c, but the bytes give 0x3e3",
        "Frame at byte 19: the checksum is 0xc570, but the bytes give 0x825c",
        "Frame.signature at byte 21: the input ends at least 13 bytes early",
    ];
    all_hold::<Frame>(&cases, &refusals);
}

#[test]
fn an_unknown_incompatibility_flag_is_refused() {
    let mut bytes = hex!("fd 01 02 00 00 01 01 000000 00").to_vec();
    let crc = miaonet_schema::checksum::CRC_16_MCRF4XX.of([&bytes[1..], &[50]]);
    bytes.extend(crc.to_le_bytes());
    assert_eq!(
        refusal::<Frame>(&bytes),
        "Frame.signed at byte 2: presence bits 0x2 belong to no field"
    );
}
