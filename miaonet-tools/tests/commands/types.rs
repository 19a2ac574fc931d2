//! Types of each kind, and picking among them.

use std::collections::BTreeSet;

use miaonet_schema::prelude::*;
use miaonet_tools::{Options, Protocol, Side};

use crate::pcap::{Sender, pcap, udp};
use crate::support::*;

#[derive(Packet)]
struct Unframed(u8, bool);

#[derive(Packet)]
struct Endless {
    #[packet(len = rest)]
    text: String,
}

#[derive(Packet)]
#[packet(tag = u8)]
enum Fussy {
    Easy,
    Hard(Sealed),
}

#[derive(Packet)]
#[packet(validate = is_sealed)]
struct Sealed(u8);

fn is_sealed(_: &Sealed) -> Result<(), &'static str> {
    Err("the seal is wrong")
}

fn several() -> Protocol {
    Protocol::of::<Chat<'static>>("chat")
        .and::<Unframed>()
        .and::<Endless>()
        .and::<Fussy>()
        .port(7000)
}

fn only_type(name: &str) -> miaonet_tools::Tools {
    several().tools().unwrap().with_type(name).unwrap()
}

#[test]
fn each_kind_of_type_goes_from_samples_to_json_and_back() {
    for name in ["Chat", "unframed", "ENDLESS"] {
        let (tools, options) = (only_type(name), Options::default());
        let sample = |seed| printed(|out| tools.sample(&options, 50, seed, out)).unwrap();
        let hex = sample(1);
        assert!(hex.lines().count() == 50 && hex == sample(1) && hex != sample(2));
        // A message of no bytes is a blank line, which is not read.
        let again = encode(&tools, &options, &decode(&tools, &options, &hex).unwrap()).unwrap();
        assert!(again.lines().eq(hex.lines().filter(|line| !line.is_empty())), "{name}");
    }
}

#[test]
fn a_wrong_name_is_refused_with_the_right_ones() {
    let tools = several().tools().unwrap();
    assert_eq!(
        tools.clone().with_type("Chta").err().unwrap().to_string(),
        "no type is named Chta: there is Chat, Endless, Fussy, Unframed"
    );
    let error = decode(&chat(), &options(|it| it.only = vec!["Sya".into()]), "").unwrap_err();
    assert_eq!(error, "no packet is named Sya: there is Chat, Kick, Say");
    assert_eq!(
        encode(&tools, &Options::default(), r#"{"packet":"Endless","value":{"text":""}}"#)
            .unwrap_err(),
        "line 1: expected Chat, not Endless: `--type Endless` reads that"
    );
}

#[test]
fn filters_and_sides_pick_packets() {
    let (hex, kick) = ("0001 01 61  0001 02 01", || vec!["kick".to_owned()]);
    let cases =
        [(options(|it| it.only = kick()), "Kick"), (options(|it| it.except = kick()), "Say")];
    for (options, name) in &cases {
        let lines = parse(&decode(&chat(), options, hex).unwrap());
        assert!(matches!(&lines[..], [only] if only["packet"] == *name));
    }
    for (options, name) in
        cases.into_iter().chain([(options(|it| it.from = Some(Side::Server)), "Kick")])
    {
        let hex = printed(|out| chat().sample(&options, 20, 0, out)).unwrap();
        let lines = parse(&decode(&chat(), &Options::default(), &hex).unwrap());
        assert!(lines.len() == 20 && lines.iter().all(|line| line["packet"] == name));
    }
    let nothing = options(|it| (it.only, it.from) = (kick(), Some(Side::Client)));
    assert_eq!(
        printed(|out| chat().sample(&nothing, 1, 0, out)).unwrap_err(),
        "the options leave no packet of Chat"
    );
}

#[test]
fn a_hook_that_defeats_sampling_is_named_and_the_other_packets_are_printed() {
    let mut out = Vec::new();
    let error = only_type("Fussy").sample(&Options::default(), 4, 0, &mut out).unwrap_err();
    assert!(error.to_string().contains("is_sealed"), "{error}");
    assert_eq!(out, b"00\n".repeat(4));
}

#[test]
fn a_type_with_no_end_fills_a_datagram_and_is_refused_in_a_stream() {
    let [mut client @ Sender { from, to, .. }, _] = connection();
    let file = pcap(&[udp(from, to, b"hi"), client.syn(), client.send(b"a"), client.send(b"b")]);
    let seen = Seen::of(&only_type("Endless"), &Options::default(), &file[..]);
    assert!(matches!(&seen.lines[..], [only] if only["value"]["text"] == "hi"));
    assert!(matches!(&seen.errors[..], [only] if only.ends_with("give the type a `frame`")));
}

#[test]
fn a_type_with_no_frame_is_found_across_segments() {
    let [mut client, _] = connection();
    let file =
        pcap(&[client.syn(), client.send(b"\x07"), client.send(b"\x01\x08"), client.send(b"\0")]);
    let seen = Seen::of(&only_type("Unframed"), &Options::default(), &file[..]);
    let values: BTreeSet<_> = seen.lines.iter().map(|line| line["value"].to_string()).collect();
    assert_eq!(values, ["[7,true]", "[8,false]"].map(String::from).into());
}
