//! deku, wire-exact. It keeps positions and angles as steps, so it is spared their conversion.

use super::{DEGREES, METRES};
use crate::harness::Codec;
use deku::ctx::Endian;
use deku::noseek::NoSeek;
use deku::prelude::*;
use std::io::Cursor;

pub struct Deku;

impl Codec<super::Snapshot> for Deku {
    type Message = Snapshot;
    type Error = DekuError;

    #[inline]
    fn encode(message: &Snapshot, out: &mut Vec<u8>) -> Result<(), DekuError> {
        let mut writer = Writer::new(NoSeek::new(out));
        message.to_writer(&mut writer, ())?;
        writer.finalize()
    }

    #[inline]
    fn decode(input: &[u8]) -> Result<Snapshot, DekuError> {
        Snapshot::from_reader_with_ctx(&mut Reader::new(Cursor::new(input)), ())
    }
}

#[derive(Debug, PartialEq, DekuRead, DekuWrite)]
#[deku(endian = "big")]
pub struct Snapshot {
    tick: u16,
    #[deku(bits = 6)]
    count: u8,
    #[deku(count = "count")]
    entities: Vec<Entity>,
}

#[derive(Debug, PartialEq, DekuRead, DekuWrite)]
#[deku(endian = "endian", ctx = "endian: Endian")]
struct Entity {
    #[deku(bits = 10)]
    id: u16,
    #[deku(bits = 18)]
    x: i32,
    #[deku(bits = 18)]
    y: i32,
    yaw: u8,
    #[deku(bits = 1)]
    has_health: bool,
    #[deku(bits = 7, cond = "*has_health")]
    health: Option<u8>,
    #[deku(bits = 1)]
    crouching: bool,
    #[deku(bits = 3)]
    count: u8,
    #[deku(count = "count")]
    items: Vec<Item>,
}

#[derive(Debug, PartialEq, DekuRead, DekuWrite)]
#[deku(endian = "endian", ctx = "endian: Endian")]
struct Item {
    #[deku(bits = 5)]
    kind: u8,
    #[deku(bits = 6)]
    amount: u8,
}

impl From<super::Snapshot> for Snapshot {
    fn from(super::Snapshot { tick, entities }: super::Snapshot) -> Self {
        let item = |super::Item { kind, amount }| Item { kind, amount };
        let entity = |entity: super::Entity| Entity {
            id: entity.id,
            x: (entity.x / METRES) as i32,
            y: (entity.y / METRES) as i32,
            yaw: (entity.yaw / DEGREES) as u8,
            has_health: entity.health.is_some(),
            health: entity.health,
            crouching: entity.crouching,
            count: entity.items.len() as u8,
            items: entity.items.into_iter().map(item).collect(),
        };
        Self {
            tick,
            count: entities.len() as u8,
            entities: entities.into_iter().map(entity).collect(),
        }
    }
}
