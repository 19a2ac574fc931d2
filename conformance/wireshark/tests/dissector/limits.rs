//! Input that would pass Wireshark's limits, or Lua's.

use super::*;
use miaonet_schema::transform::Xor;
use shark::MAX_PAYLOAD;
use std::collections::BTreeSet;

#[test]
fn a_tree_too_deep_for_wireshark_goes_on_flat() {
    #[derive(Format)]
    #[format(max_depth = 1000)]
    struct Deep;

    #[derive(Packet)]
    #[packet(format = Deep)]
    struct Node {
        children: Vec<Node>,
        depth: u8,
    }

    let nested = |levels| [vec![1; levels], vec![0], vec![7; levels + 1]].concat();
    let (plugin, capture) = (chat::<Node>(), datagrams([nested(999), nested(1000)]));
    assert_eq!(column(&plugin, &capture, "chat.node.depth", &[])[0], ["7"; 1000].join(","));
    let complaint = &column(&plugin, &capture, "_ws.expert.message", &[])[1];
    assert!(
        complaint.ends_with(".children at byte 1000: nested deeper than the max_depth of 1000"),
        "{complaint}"
    );
}

#[derive(Packet)]
#[packet(format = Big, frame(len = u32))]
struct Many {
    flags: Vec<bool>,
}

#[test]
fn a_message_with_too_many_items_is_abridged_but_still_checked() {
    let good = Many { flags: vec![true; 150_000] }.to_bytes().unwrap();
    let mut bad = good.clone();
    *bad.last_mut().unwrap() = 2;
    let capture = segments([good, bad].iter().flat_map(|bytes| bytes.chunks(MAX_PAYLOAD)));
    let plugin = chat::<Many>();
    assert_eq!(passing(&plugin, &capture, "chat.abridged && !chat.malformed"), [3]);
    assert_eq!(passing(&plugin, &capture, r#"_ws.expert.message contains "flags[149999]""#), [6]);

    let capture = datagrams([Many { flags: vec![true; 2000] }.to_bytes().unwrap()]);
    let found = messages(&plugin, &capture, &["-o", "gui.max_tree_items:1000"]);
    assert_eq!(found[0].experts()[0].0, "chat.abridged");
}

#[test]
fn a_length_past_the_limit_is_refused_at_once() {
    let capture = segments(["7fffffff 00", "00000002 0101"].map(unhex));
    let found = messages(&chat::<Many>(), &capture, &[]);
    let why = "Many is longer than the 16777216 bytes of the preference chat.max_frame";
    assert_eq!([found[0].experts(), found[1].experts()], [vec![("chat.malformed", why)], vec![]]);
}

#[test]
fn a_message_of_no_bytes_is_no_endless_loop() {
    #[derive(Packet)]
    struct Nothing;

    let found = messages(&chat::<Nothing>(), &segments(["ab"]), &[]);
    assert_eq!(
        found[0].experts(),
        [("chat.malformed", "Nothing at byte 0: 2 bytes are left over")]
    );
}

#[test]
fn a_frame_of_very_many_messages_shows_the_first() {
    #[derive(Packet)]
    struct Switch(bool);

    let (plugin, capture) = (chat::<Switch>(), segments([vec![2; MAX_PAYLOAD], vec![1]]));
    assert_eq!(passing(&plugin, &capture, "chat.abridged && chat.malformed"), [1]);
    let found = plugin.messages(&capture, "chat", &["-o", "gui.max_tree_items:1000"]).unwrap();
    assert_eq!([found[0].len(), found[1].len()], [11, 1]);
}

#[test]
fn a_frame_has_at_most_a_thousand_tabs() {
    #[derive(Packet)]
    struct Masked(#[packet(item(len = 1, via = Xor([1])))] Vec<u8>);

    let capture = datagrams([Masked(vec![7; 3000]).to_bytes().unwrap()]);
    let dump = chat::<Masked>().read(&capture, &["-V", "-x"]).unwrap();
    assert_eq!(dump.matches(" (1 byte):").count(), 1000);
    assert!(dump.contains("more items than can be shown"));
}

#[test]
fn sets_within_sets_do_not_double_at_each_level() {
    #[derive(Packet, PartialEq, Eq, PartialOrd, Ord)]
    struct Onion(BTreeSet<Onion>);

    let onion = [vec![1; 100], vec![0]].concat();
    let capture = datagrams([onion.clone(), [&[2], &onion[..], &onion[..]].concat()]);
    let complaints = column(&chat::<Onion>(), &capture, "_ws.expert.message", &[]);
    assert_eq!(complaints, ["", "Onion[1] at byte 102: duplicate key"]);
}
