//! A game's snapshot as a stream of bits, beside deku and a hand-written reader and writer.

mod by_hand;
mod deku;

use crate::harness::{Bench, Derived, Workload};
use crate::rng::Rng;
use miaonet_schema::prelude::*;

#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(endian = big, bits)]
pub struct Snapshot {
    tick: u16,
    #[packet(count = u6)]
    entities: Vec<Entity>,
}

#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(endian = big, bits)]
struct Entity {
    #[packet(repr = u10)]
    id: u16,
    #[packet(repr = i18 / 64)]
    x: f32,
    #[packet(repr = i18 / 64)]
    y: f32,
    #[packet(repr = u8 * 360 / 256)]
    yaw: f32,
    #[packet(repr = u7)]
    health: Option<u8>,
    crouching: bool,
    #[packet(count = u3)]
    items: Vec<Item>,
}

#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(endian = big, bits)]
struct Item {
    #[packet(repr = u5)]
    kind: u8,
    #[packet(repr = u6)]
    amount: u8,
}

/// The steps of a position, in metres, and of an angle, in degrees.
const METRES: f32 = 1.0 / 64.0;
const DEGREES: f32 = 360.0 / 256.0;

impl Workload for Snapshot {
    const NAME: &str = "snapshot";

    fn generate(rng: &mut Rng) -> Self {
        let position = |rng: &mut Rng| (rng.next() as i32 >> 14) as f32 * METRES;
        let item =
            |rng: &mut Rng| Item { kind: rng.range(0, 31) as u8, amount: rng.range(0, 63) as u8 };
        let entity = |rng: &mut Rng| Entity {
            id: rng.range(0, 1023) as u16,
            x: position(rng),
            y: position(rng),
            yaw: rng.range(0, 255) as f32 * DEGREES,
            health: rng.one_in(2).then(|| rng.range(0, 100) as u8),
            crouching: rng.one_in(4),
            items: if rng.one_in(4) { rng.list(1, 4, item) } else { Vec::new() },
        };
        Self { tick: rng.next() as u16, entities: rng.list(8, 48, entity) }
    }
}

pub fn run() {
    let bench = Bench::<Snapshot>::new::<by_hand::ByHand>("by hand").add::<deku::Deku>("deku");
    let times = bench.add::<Derived>("miaonet").check_validation::<Derived>().cases.run(60);
    println!("| ns a snapshot | miaonet | deku | by hand | speed over deku | time over by hand |");
    println!("|---|--:|--:|--:|--:|--:|");
    for operation in ["encode", "decode"] {
        let [ours, deku, by_hand] =
            ["miaonet", "deku", "by hand"].map(|name| times.best(operation, &[name]));
        println!(
            "| {operation} | {ours:.0} | {deku:.0} | {by_hand:.0} | {:.1}× | {:.2} |",
            deku / ours,
            ours / by_hand
        );
    }
}
