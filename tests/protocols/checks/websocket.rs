use miaonet_schema::prelude::*;
use serde_json::json;

use super::{cases, refusal};
use crate::websocket::*;

#[test]
fn cases_hold() {
    let binary = ["mask_key", "payload", "unmasked_payload"];
    for case in cases(include_str!("../../data/websocket.jsonl"), 21, &binary) {
        if case.message == "Frame" {
            let frame: Frame = case.holds_as(&case.value);
            assert_eq!(json!(frame.data()), case.value["unmasked_payload"]);
        } else {
            // The headers of frames too large to store, whose data is all `a`.
            let header: FrameHeader = case.holds_as(&case.value);
            let data = vec![b'a'; header.payload_len() as usize];
            let frame = Frame::new(header.opcode, &data, header.mask_key);
            let bytes = frame.to_bytes().unwrap();
            assert!(bytes.strip_prefix(&case.hex[..]) == Some(&frame.payload));
            assert!(Frame::decode(&bytes) == Ok(frame));
        }
    }
}

#[test]
fn refuses_a_length_with_a_shorter_form() {
    for bytes in [&b"\x82\x7e\0\x7d"[..], b"\x82\x7f\0\0\0\0\0\0\xff\xff"] {
        let message = "Frame.header at byte 0: the length has a shorter form";
        assert_eq!(refusal::<Frame>(bytes), message);
    }
}
