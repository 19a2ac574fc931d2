//! Work that must not grow faster than the input. It is counted, since times vary.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use miaonet_schema::prelude::*;
use miaonet_schema::{DecodeAs, EncodeAs};
use miaonet_tools::{Input, Options, Output, Protocol, samples_with};

use crate::pcap::pcap;
use crate::support::*;

/// The last number sent, and how often any such context has been copied.
#[derive(Default)]
struct Last {
    number: u8,
    copies: Arc<AtomicUsize>,
}

impl Clone for Last {
    fn clone(&self) -> Self {
        self.copies.fetch_add(1, Relaxed);
        Self { number: self.number, copies: self.copies.clone() }
    }
}

/// Sends a number as its difference from the last.
struct Delta;

impl EncodeAs<Last> for Delta {
    type Value = u8;

    fn encode(
        number: &u8,
        out: &mut miaonet_schema::Output<'_>,
        last: &mut Last,
    ) -> Result<(), miaonet_schema::Error> {
        out.write(&Byte(number.wrapping_sub(std::mem::replace(&mut last.number, *number))))
    }
}

impl DecodeAs<'_, Last> for Delta {
    fn decode(
        input: &mut miaonet_schema::Input<'_>,
        last: &mut Last,
    ) -> Result<u8, miaonet_schema::Error> {
        last.number = last.number.wrapping_add(input.read::<Byte>()?.0);
        Ok(last.number)
    }
}

#[derive(Packet)]
struct Byte(u8);

#[derive(Format)]
#[format(context = Last)]
struct Relative;

#[derive(Packet)]
#[packet(format = Relative, registry, frame(len = u8, tag = u8))]
enum Move {
    Hidden(#[packet(with = Delta)] u8),
    Shown {
        #[packet(with = Delta)]
        x: u8,
    },
}

#[test]
fn a_context_is_not_copied_for_each_message() {
    let last = Last::default();
    let copies = last.copies.clone();
    let protocol = Protocol::with_context("moves", last.clone()).both_ways::<Move>();
    let tools = protocol.port(7000).tools().unwrap();
    let assert_few_copies = || assert!(copies.swap(0, Relaxed) < 10);

    let hex = printed(|out| tools.sample(&Options::default(), 200, 0, out)).unwrap();
    assert_few_copies();
    assert_eq!(
        encode(&tools, &Options::default(), &decode(&tools, &Options::default(), &hex).unwrap()),
        Ok(hex)
    );
    assert_eq!(samples_with::<Move, _>(0, last).take(200).count(), 200);
    assert_few_copies();

    // Each frame adds 1, and comes a byte at a time.
    let bytes: Vec<u8> = (0..200).flat_map(|index| [1, index % 2, 1]).collect();
    let hex: String = bytes.iter().map(|byte| format!("{byte:02x}\n")).collect();
    let [mut client, _] = connection();
    let packets = [client.syn()].into_iter().chain(bytes.iter().map(|byte| client.send(&[*byte])));
    let file = pcap(&packets.collect::<Vec<_>>());
    let (shown, output) =
        (options(|it| it.only = vec!["Shown".into()]), Output::Explain { colored: false });
    for text in [
        printed(|out| tools.decode(&shown, Input::Hex, output, hex.as_bytes(), out)),
        printed(|out| tools.decode_capture(&shown, output, &file[..], out, |_| {})),
    ] {
        let text = text.unwrap();
        let numbers = text
            .lines()
            .filter(|line| line.starts_with("0003"))
            .map(|line| line.rsplit(' ').next().unwrap().parse());
        assert!(numbers.eq((2..=200u8).step_by(2).map(Ok)), "{text}");
    }
    assert_few_copies();
}

#[test]
fn a_long_message_with_no_frame_is_not_decoded_again_after_each_line() {
    static DECODED: AtomicUsize = AtomicUsize::new(0);

    fn counted(_: &Item) -> Result<(), &'static str> {
        DECODED.fetch_add(1, Relaxed);
        Ok(())
    }

    #[derive(Packet)]
    #[packet(validate = counted)]
    struct Item([u8; 30]);

    #[derive(Packet)]
    struct List(#[packet(until = 0)] Vec<Item>);

    let tools = Protocol::of::<List>("list").tools().unwrap();
    let hex = format!("{}\n", "01".repeat(30)).repeat(2000) + "00\n";
    assert_eq!(decode(&tools, &Options::default(), &hex).unwrap().matches("\"0101").count(), 2000);
    assert!(DECODED.load(Relaxed) < 30 * 2000, "{DECODED:?}");
}
