use miaonet_schema::prelude::*;
use miaonet_schema::protocols::blockoffensive::nbt::{Compound, Entry, Root, Tag};
use miaonet_schema::protocols::blockoffensive::*;
use miaonet_schema::{ErrorKind, Trace};

use super::{cause, on_a_small_stack};

fn holding(tag: Tag) -> Compound {
    Compound(vec![Entry(String::new(), tag)])
}

/// A packet that holds `tag` inside a list of its own, and then inside the root.
fn dropped(tag: Tag) -> BlockOffensivePacket {
    let stack = Some(ItemStack { item_id: 1, count: 1, nbt: Some(holding(tag).into()) });
    let (entity_id, drop_type, [x, y, z]) = (Uuid::nil(), DropType::Misc, [0.0; 3]);
    let drops = vec![DroppedItem { entity_id, stack, drop_type, x, y, z, pickup_delay: 0 }];
    ShopNearbyDrops { drops }.into()
}

#[test]
fn any_513_containers_nest_and_514_do_not() {
    on_a_small_stack(|| {
        let list: fn(Tag) -> Tag = |tag| Tag::List(vec![tag]);
        let compound: fn(Tag) -> Tag = |tag| Tag::Compound(holding(tag));
        for wrappers in [[list, list], [compound, compound], [list, compound], [compound, list]] {
            let nest = |core| (0..512).fold(core, |tag, level| wrappers[level % 2](tag));
            // An array is not a container.
            let deepest = dropped(nest(Tag::IntArray(vec![])));
            let mut bytes = deepest.to_bytes().unwrap();
            assert!(BlockOffensivePacket::decode(&bytes).unwrap() == deepest);
            assert_eq!(Trace::of::<BlockOffensivePacket, ()>(&bytes, &mut ()).error, None);
            assert!(serde_json::to_string(&deepest).unwrap().contains("int_array"));

            let too_deep = dropped(nest(Tag::List(vec![]))).to_bytes();
            assert_eq!(too_deep.unwrap_err().kind(), &ErrorKind::TooDeep(513));
            let array_type = bytes.iter().rposition(|byte| *byte == 11).unwrap();
            bytes[array_type] = 9;
            let too_deep = BlockOffensivePacket::decode(&bytes);
            assert_eq!(too_deep.unwrap_err().kind(), &ErrorKind::TooDeep(513));
        }
    });
}

#[test]
fn a_message_full_of_the_smallest_tags_decodes() {
    let packet = dropped(Tag::List(vec![Tag::Byte(0); MAX_TO_CLIENT - 100]));
    assert!(BlockOffensivePacket::decode(&packet.to_bytes().unwrap()).unwrap() == packet);
}

#[test]
fn what_would_not_decode_does_not_encode() {
    let mixed = Tag::List(vec![Tag::Byte(0), Tag::Int(0)]);
    assert_eq!(mixed.to_bytes().unwrap_err().path(), "Tag.List[1]");
    let twice = Compound(vec![Entry("a".into(), Tag::Byte(0)); 2]);
    assert_eq!(cause(twice.to_bytes()), "duplicate key \"a\"");

    // U+0000 takes two bytes.
    let text = |tail: &str| Tag::String("\0".repeat(32_767) + tail);
    assert_eq!(Tag::decode(&text("a").to_bytes().unwrap()), Ok(text("a")));
    assert_eq!(cause(text("ab").to_bytes()), "65536 does not fit its integer");
}

#[test]
fn an_empty_list_may_have_any_type_and_a_root_any_name() {
    assert_eq!(Tag::decode(b"\x09\xff\0\0\0\0"), Ok(Tag::List(vec![])));
    let named = Root::decode(b"\x0a\0\x01x\0").unwrap();
    let json = serde_json::to_string(&named).unwrap();
    assert_eq!(json, r#"{"type":"compound","name":"x","value":[]}"#);
    assert_eq!(serde_json::from_str::<Root>(&json).unwrap(), named);
}
