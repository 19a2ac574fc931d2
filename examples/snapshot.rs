//! A game's snapshot as a stream of bits: narrow fields, fixed point, angles, options and lists,
//! with nothing aligned.
//!
//! `cargo run --example snapshot`

use miaonet_schema::prelude::*;
use miaonet_schema::{Error, explain};

#[derive(Format)]
#[format(endian = big)]
struct Game;

/// Zeros fill its last byte. The types inside it take just their bits.
#[derive(Packet, Debug, PartialEq)]
#[packet(format = Game, bits)]
struct Snapshot {
    tick: u16,
    #[packet(count = u6)]
    entities: Vec<Entity>,
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Game, bits)]
struct Entity {
    #[packet(repr = u10)]
    id: u16,
    /// Metres, in steps of 1/64. Other values round to the nearest step.
    #[packet(repr = i18 / 64)]
    x: f32,
    #[packet(repr = i18 / 64)]
    y: f32,
    /// Degrees. A whole turn more or less is the same angle.
    #[packet(repr = u8 * 360 / 256, wrapping)]
    yaw: f32,
    /// One bit, and seven more if it has changed.
    #[packet(repr = u7, max = 100)]
    health: Option<u8>,
    crouching: bool,
    #[packet(count = u3)]
    items: Vec<Item>,
}

#[derive(Packet, Debug, PartialEq)]
#[packet(format = Game, bits, tag = u2)]
enum Item {
    Knife,
    Rifle {
        #[packet(repr = u5)]
        rounds: u8,
    },
    Grenade {
        armed: bool,
    },
}

fn snapshot() -> Snapshot {
    let items = vec![Item::Knife, Item::Rifle { rounds: 30 }, Item::Grenade { armed: true }];
    let player =
        Entity { id: 1, x: 12.5, y: -3.3, yaw: -90.0, health: Some(87), crouching: true, items };
    let barrel = Entity {
        id: 700,
        x: 0.0,
        y: 100.0,
        yaw: 45.0,
        health: None,
        crouching: false,
        items: vec![],
    };
    Snapshot { tick: 300, entities: vec![player, barrel] }
}

pub(crate) fn main() -> Result<(), Error> {
    let bytes = snapshot().to_bytes()?;
    println!("{} bytes", bytes.len());
    for Entity { id, x, y, yaw, .. } in Snapshot::decode(&bytes)?.entities {
        println!("#{id} is at ({x}, {y}), facing {yaw}°");
    }
    println!("{}", explain::<Snapshot>(&bytes));
    Ok(())
}

#[test]
fn each_field_takes_just_its_bits() {
    let expected = "0000000100101100 000010 \
        0000000001 000000001100100000 111111111100101101 11000000 1 1010111 1 011 00 01 11110 10 1 \
        1010111100 000000000000000000 000001100100000000 00100000 0 0 000 \
        0";
    let bytes = snapshot().to_bytes().unwrap();
    let bits: String = bytes.iter().map(|byte| format!("{byte:08b}")).collect();
    assert_eq!(bits, expected.replace(' ', ""));
}
