//! The record as stored data.

use miaonet_schema::{BadRecord, WireRecord};

use crate::sampler::Sampler;

/// Users have files like this one. It must never be regenerated.
const VERSION_1: &str = include_str!("../data/wire-record-v1.txt");

#[test]
fn a_version_1_record_still_opens_and_still_describes_its_protocol() {
    let (stored, current) = (VERSION_1.parse::<WireRecord>().unwrap(), WireRecord::of::<Sampler>());
    assert_eq!(stored.breaks(&current), []);
    assert_eq!(current.breaks(&stored), []);
}

#[test]
fn a_version_1_record_still_catches_a_break() {
    let older: WireRecord = VERSION_1.replace("max 900", "max 901").parse().unwrap();
    let paths = older.breaks(&WireRecord::of::<Sampler>()).into_iter().map(|found| found.path);
    assert_eq!(paths.collect::<Vec<_>>(), ["Sampler.(len)"]);
}

#[test]
fn a_record_prints_as_it_was_read_whatever_an_editor_did() {
    let text = WireRecord::of::<Sampler>().to_string();
    let saved = format!("\u{feff}\r\n{}\r\n\r\n", text.replace('\n', " \r\n"));
    assert_eq!(saved.parse::<WireRecord>().unwrap().to_string(), text);
}

#[test]
fn what_is_not_a_whole_record_is_refused() {
    let fault = |text: &str| text.parse::<WireRecord>().unwrap_err();
    assert_eq!(fault(""), BadRecord::NoHeading);
    assert_eq!(
        fault(&VERSION_1.replacen("version 1", "version 2", 1)),
        BadRecord::UnknownVersion(2)
    );
    assert_eq!(fault("wire record, version 1"), BadRecord::Damaged(2));
    let start = "wire record, version 1\nmessage: type A\n";
    assert_eq!(fault(start), BadRecord::Damaged(2));
    for line in ["<<<<<<< HEAD", ">>>>>>> 1234 (fix: x)", "    x: u8", " x: u8", "  x: u8; mux 3"] {
        assert_eq!(fault(&format!("{start}A: struct\n{line}")), BadRecord::Damaged(4), "{line}");
    }
}
