//! The reader of wire records: whatever parses prints as the same record, and can be compared with
//! any other.

#![no_main]

use std::sync::LazyLock;

use miaonet_fuzz::{edited, roll};
use miaonet_schema::WireRecord;
use miaonet_schema::protocols::{blockoffensive, miaonet, miaonet_v05};

/// Real records, each with its text.
static RECORDS: LazyLock<[(WireRecord, String); 5]> = LazyLock::new(|| {
    [
        WireRecord::of::<miaonet::ClientHello>(),
        WireRecord::of::<miaonet::MiaoPacket>(),
        WireRecord::of::<miaonet_v05::HandshakeAck>(),
        WireRecord::of::<miaonet_v05::MiaoPacket>(),
        WireRecord::of::<blockoffensive::BlockOffensivePacket>(),
    ]
    .map(|record| (record.clone(), record.to_string()))
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let input = &mut { input };
    let (real, real_text) = &RECORDS[roll(input, RECORDS.len())];
    let text = match roll(input, 4) {
        0 => [b"wire record, version 1\n", *input].concat(),
        1 => [b"wire record, version 2\n", *input].concat(),
        _ => edited(real_text.as_bytes(), input),
    };
    let Ok(record) = String::from_utf8_lossy(&text).parse::<WireRecord>() else { return };

    let again: WireRecord = record.to_string().parse().expect("what is printed parses");
    assert_eq!(again.breaks(real), record.breaks(real));
    assert_eq!(real.breaks(&again), real.breaks(&record));
    assert_eq!(again.breaks(&record), record.breaks(&record));
});
