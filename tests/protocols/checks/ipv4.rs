use miaonet_schema::prelude::*;

use super::{Case, all_hold, cases};
use crate::ipv4::*;

fn datagrams() -> Vec<Case> {
    let binary = ["options", "udp.data", "tcp.options", "tcp.data", "icmp.header", "icmp.data"];
    cases(include_str!("../../data/ipv4.jsonl"), 14, &binary)
}

fn has_no_checksum(case: &Case) -> bool {
    case.value["udp"]["has_checksum"] == false
}

#[test]
fn cases_hold() {
    let mut cases = datagrams();
    // It encodes with a checksum.
    for case in cases.iter_mut().filter(|case| has_no_checksum(case)) {
        case.exact = Some(false);
    }
    let refusals = [
        "Datagram.payload.Udp at byte 26: the checksum is 0x7d2f, but the bytes give 0x7d30",
        "Datagram.payload.Tcp at byte 36: the checksum is 0x5098, but the bytes give 0x5099",
        "Datagram.dst at byte 16: the value runs past the length declared for it",
        "Datagram at byte 4: the input ends at least 1 byte early",
    ];
    all_hold::<Datagram>(&cases, &refusals);
}

#[test]
fn a_flipped_bit_is_refused_wherever_it_is() {
    for case in datagrams().iter().filter(|case| !case.error && !has_no_checksum(case)) {
        for bit in 0..8 * case.hex.len() {
            let mut bytes = case.hex.clone();
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(Datagram::decode(&bytes).is_err(), "{}, bit {bit}", case.message);
        }
    }
}
