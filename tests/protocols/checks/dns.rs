use hex_literal::hex;
use miaonet_schema::ErrorKind;
use miaonet_schema::prelude::*;
use serde_json::{Value, json};

use super::{all_hold, cases, unhex};
use crate::dns::*;

/// Names the variant of a record's data, which the file gives as a number.
fn name_variant(record: &mut Value) {
    let (kind, mut data) = (record["type"].as_u64().unwrap(), record["data"].take());
    let name = match kind {
        1 => "A",
        2 => "Ns",
        5 => "Cname",
        6 => "Soa",
        12 => "Ptr",
        15 => "Mx",
        16 => "Txt",
        28 => "Aaaa",
        _ => {
            unhex(&mut data, &[]);
            data = json!([kind, data]);
            "Other"
        }
    };
    record["data"] = json!({ name: data });
}

#[test]
fn cases_hold() {
    let mut cases = cases(include_str!("../../data/dns-compressed.jsonl"), 12, &[]);
    for case in cases.iter_mut().filter(|case| !case.error) {
        for section in ["answers", "authorities", "additionals"] {
            case.value[section].as_array_mut().unwrap().iter_mut().for_each(name_variant);
        }
    }
    let refusals = [
        "Message.answers[0].name at byte 33: a pointer does not lead backwards",
        "Message.answers[0].name at byte 33: a name is too long, or has a bad label",
        "Message.answers[0].name at byte 33: a label has a reserved type",
    ];
    all_hold::<Message>(&cases, &refusals);
}

fn name(labels: &[&str]) -> Name {
    Name(labels.iter().map(|label| label.to_string()).collect())
}

#[test]
fn a_name_takes_at_most_255_bytes() {
    let long = "a".repeat(63);
    let longest = name(&[&long, &long, &long, &long[..61]]);
    let mut bytes = longest.to_bytes().unwrap();
    assert_eq!((bytes.len(), Name::decode(&bytes)), (255, Ok(longest)));

    bytes.splice(192..193, [62, b'a']);
    assert!(Name::decode(&bytes).is_err());
    assert!(name(&[&long, &long, &long, &long[..62]]).to_bytes().is_err());
}

#[test]
fn a_label_that_would_not_read_back_does_not_encode() {
    for label in ["", "é", &"a".repeat(64)] {
        assert!(name(&[label]).to_bytes().is_err(), "{label}");
    }
}

#[test]
fn no_pointer_is_made_to_a_name_beyond_its_reach() {
    let record = |labels, data| Record { name: name(labels), class: 1, ttl: 0, data };
    let answers = vec![
        record(&["near"], Data::Other(99, vec![0; 0x4000])),
        record(&["far", "near"], Data::Ns(name(&["far", "near"]))),
    ];
    let (questions, authorities, additionals) = Default::default();
    let message = Message { id: 0, flags: 0, questions, answers, authorities, additionals };
    let bytes = message.to_bytes().unwrap();
    assert!(bytes.ends_with(b"\0\x06\x03far\xc0\x0c"));
    assert_eq!(Message::decode(&bytes), Ok(message));
}

#[test]
fn long_chains_of_pointers_run_out_of_budget() {
    const LINKS: u16 = 8000;
    const NAMES: u16 = 4000;

    // The first record's data is a chain of pointers to the root, and each later name ends it.
    let mut bytes = [0, 0, 0, 1 + NAMES, 0, 0].map(u16::to_be_bytes).concat();
    bytes.extend(hex!("00 0063 0001 00000000"));
    bytes.extend((2 * LINKS).to_be_bytes());
    let mut previous = 0xc00c_u16;
    for _ in 0..LINKS {
        let here = 0xc000 | bytes.len() as u16;
        bytes.extend(std::mem::replace(&mut previous, here).to_be_bytes());
    }
    for _ in 0..NAMES {
        bytes.extend(previous.to_be_bytes());
        bytes.extend(hex!("0063 0001 00000000 0000"));
    }
    assert_eq!(Message::decode(&bytes).unwrap_err().kind(), &ErrorKind::TooMuchMemory(16 << 20));
}
