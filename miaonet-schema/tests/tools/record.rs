//! The record as stored data.

use miaonet_schema::protocols::blockoffensive::BlockOffensivePacket;
use miaonet_schema::protocols::miaonet::{ClientHello, HandshakeAck, MiaoPacket};
use miaonet_schema::{BadRecord, WireRecord};

use crate::idioms::{Corrected, Idioms};
use crate::sampler::Sampler;
use crate::wrappers::Wrapped;

// Users have files like those in `data`. They must never be regenerated.
const VERSION_1: &str = include_str!("../data/wire-record-v1.txt");

/// The record in a file, which may be a snapshot.
macro_rules! stored {
    ($file:literal) => {{
        let text = include_str!(concat!("../data/", $file));
        text[text.find("wire record").unwrap()..].parse::<WireRecord>().unwrap()
    }};
}

#[track_caller]
fn assert_same(stored: &WireRecord, current: &WireRecord) {
    for current in [current, &current.to_string().parse().unwrap()] {
        assert_eq!(stored.breaks(current), []);
        assert_eq!(current.breaks(stored), []);
    }
}

#[test]
fn version_1_records_still_open_and_still_describe_their_protocols() {
    assert_same(&stored!("wire-record-v1.txt"), &WireRecord::of::<Sampler>());
    assert_same(&stored!("version-1/idioms.txt"), &WireRecord::of::<Idioms>());
    assert_same(&stored!("version-1/miaonet.snap"), &WireRecord::of::<MiaoPacket>());
    assert_same(&stored!("version-1/miaonet_hello.snap"), &WireRecord::of::<ClientHello>());
    assert_same(&stored!("version-1/miaonet_ack.snap"), &WireRecord::of::<HandshakeAck>());
    assert_same(
        &stored!("version-1/blockoffensive.snap"),
        &WireRecord::of::<BlockOffensivePacket>(),
    );
}

#[test]
fn version_2_records_still_open_and_still_describe_their_protocols() {
    assert_same(&stored!("version-2/wrapped.txt"), &WireRecord::of::<Wrapped>());
    assert_same(&stored!("version-2/miaonet.txt"), &WireRecord::of::<MiaoPacket>());
    // It holds the paths of this crate's codecs and functions.
    assert_same(&stored!("version-2/idioms.txt"), &WireRecord::of::<Idioms>());
}

#[test]
fn a_stored_record_prints_in_its_own_version() {
    let text = include_str!("../data/version-1/idioms.txt").replace("\r\n", "\n");
    assert_eq!(format!("{}\n", stored!("version-1/idioms.txt")), text);
}

#[test]
fn a_version_1_record_fails_and_says_why_where_the_same_declaration_has_other_bytes() {
    let (stored, current) = (stored!("version-1/corrected.txt"), WireRecord::of::<Corrected>());
    let expected = [
        ("Corrected.bits", "rounds up"),
        ("Corrected.boxed", "terminator was one byte"),
        ("Corrected.cached", "terminator was one byte"),
        ("Corrected.scaled", "rounds up"),
    ];
    for breaks in [
        stored.breaks(&current),
        current.to_string().parse::<WireRecord>().unwrap().breaks(&stored),
    ] {
        assert_eq!(breaks.len(), expected.len(), "{breaks:#?}");
        for (found, (path, why)) in breaks.iter().zip(expected) {
            assert!(found.path == path && found.effect.contains(why), "{found}");
        }
    }
    assert_same(&current, &current);
}

#[test]
fn a_version_1_record_passes_a_codec_that_has_gained_a_layout_and_no_other_in_its_place() {
    let text = include_str!("../data/version-1/idioms.txt");
    let with = |codec| text.replace("fixed: type Steps", codec).parse::<WireRecord>().unwrap();
    assert_same(&with("fixed: custom Fixed<4096>"), &WireRecord::of::<Idioms>());
    assert_ne!(with("fixed: custom Fixed<8000>").breaks(&WireRecord::of::<Idioms>()), []);
}

#[test]
fn what_passed_a_version_1_record_still_does() {
    let renamed = VERSION_1
        .replace("Self::check", "verify")
        .replace("{xor =", "{sum =")
        .replace("Header", "Head");
    assert_same(&renamed.parse().unwrap(), &WireRecord::of::<Sampler>());
}

#[test]
fn a_version_1_record_still_catches_a_break() {
    let older: WireRecord = VERSION_1.replace("max 900", "max 901").parse().unwrap();
    let paths = older.breaks(&WireRecord::of::<Sampler>()).into_iter().map(|found| found.path);
    assert_eq!(paths.collect::<Vec<_>>(), ["Sampler.(len)"]);
}

#[test]
fn a_record_prints_as_it_was_read_whatever_an_editor_did() {
    for record in
        [WireRecord::of::<Sampler>(), WireRecord::of::<Idioms>(), WireRecord::of::<Wrapped>()]
    {
        let text = record.to_string();
        let saved = format!("\u{feff}\r\n{}\r\n\r\n", text.replace('\n', " \r\n"));
        assert_eq!(saved.parse::<WireRecord>().unwrap().to_string(), text);
    }
}

#[test]
fn more_space_around_a_fact_changes_nothing() {
    let record = WireRecord::of::<Sampler>();
    let text = record.to_string();
    for (tight, loose) in
        [(": ", ":  \t"), ("; ", " ;  "), (" -> ", "  ->  "), ("; len ", "; len  ")]
    {
        let (heading, body) = text.split_once('\n').unwrap();
        assert!(body.contains(tight), "{tight}");
        let loose = format!("{heading}\n{}", body.replace(tight, loose));
        let loose: WireRecord = loose.parse().unwrap();
        assert_eq!(loose.to_string(), text);
        assert_eq!(loose.breaks(&record), record.breaks(&record));
    }
}

#[test]
fn what_is_not_a_whole_record_is_refused() {
    let fault = |text: &str| text.parse::<WireRecord>().unwrap_err();
    assert_eq!(fault(""), BadRecord::NoHeading);
    assert_eq!(
        fault(&VERSION_1.replacen("version 1", "version 3", 1)),
        BadRecord::UnknownVersion(3)
    );
    assert_eq!(fault("wire record, version 1"), BadRecord::Damaged(2));
    let start = "wire record, version 1\nmessage: type A\n";
    assert_eq!(fault(start), BadRecord::Damaged(2));
    for line in [
        "<<<<<<< HEAD",
        ">>>>>>> 1234 (fix: x)",
        "    x: u8",
        " x: u8",
        "  x: u8; mux 3",
        "  x: optional when {a",
        "  x: optional ->",
        "  x: optional ->\t -> u8",
        "  x: optional ->  -> u8",
    ] {
        assert_eq!(fault(&format!("{start}A: struct\n{line}")), BadRecord::Damaged(4), "{line}");
    }
}

#[test]
fn two_swapped_ids_are_found_among_thousands_of_packets() {
    const PACKETS: usize = 3000;
    let record = |version, id_of: fn(usize) -> usize| {
        let mut text =
            format!("wire record, version {version}\nmessage: type P; tag u16le\nP: enum\n");
        text.extend((0..PACKETS).map(|n| format!("  V{n}: id {}\n    0: type T{n}\n", id_of(n))));
        text.extend((0..PACKETS).map(|n| format!("T{n}: struct\n  x: u8\n")));
        text.parse::<WireRecord>().unwrap()
    };
    for version in [1, 2] {
        let old = record(version, |n| n);
        assert_eq!(old.breaks(&old), []);
        let breaks = old.breaks(&record(2, |n| if n < PACKETS - 2 { n } else { n ^ 1 }));
        assert_eq!(Vec::from_iter(breaks.iter().map(|found| &found.path)), ["V2998", "V2999"]);
    }
}

#[test]
fn no_damage_to_a_record_makes_a_comparison_panic() {
    let mut rng = fastrand::Rng::with_seed(5);
    for current in [WireRecord::of::<Idioms>(), WireRecord::of::<Wrapped>()] {
        let text = current.to_string();
        let words: Vec<_> = text.split_inclusive([' ', '\n']).collect();
        let mut compared = 0;
        for _ in 0..150 {
            let mut damaged = words.clone();
            let at = rng.usize(..words.len());
            damaged[at] = if rng.bool() { "" } else { words[rng.usize(..words.len())] };
            if let Ok(damaged) = damaged.concat().parse::<WireRecord>() {
                compared +=
                    damaged.breaks(&current).len().min(1) + current.breaks(&damaged).len().min(1);
            }
        }
        assert!(compared > 30, "{compared}");
    }
}
