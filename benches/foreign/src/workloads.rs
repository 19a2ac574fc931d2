//! The first three have hand-written codecs beside them. The rest are other shapes, timed alone.

use fastrand::Rng;
use miaonet_schema::prelude::*;
use std::collections::BTreeMap;

#[derive(Format)]
#[format(endian = little, text(len = u16), list(count = u16))]
struct Game;

#[derive(Packet)]
#[packet(format = Game)]
struct Vec2 {
    x: f32,
    y: f32,
}

#[derive(Packet)]
#[packet(format = Game)]
pub struct Frame {
    position: Vec2,
    animation_frame: u16,
    animation_id: u16,
    scale: Vec2,
    flags: u16,
    #[packet(when = flags & 8 != 0)]
    dashes: Option<u8>,
}

#[derive(Packet)]
#[packet(format = Game)]
struct Hair {
    length: u8,
    color: i32,
}

#[derive(Packet)]
#[packet(format = Game)]
struct State {
    position: Vec2,
    dashes: u8,
    time_rate: f32,
    sprite: u8,
    dead: bool,
}

#[derive(Packet)]
#[packet(format = Game)]
struct Player {
    #[packet(slot(has = u8), when = has.bit(0))]
    graphics: Option<[Hair; 4]>,
    #[packet(when = has.bit(1))]
    state: Option<State>,
    channel: i32,
    id: i32,
    name: String,
    map: String,
    side: u8,
    room: String,
}

#[derive(Packet)]
#[packet(format = Game)]
struct Channel {
    id: i32,
    name: String,
}

#[derive(Packet)]
#[packet(format = Game)]
pub struct Roster {
    id: i32,
    name: String,
    channels: Vec<Channel>,
    players: Vec<Player>,
}

#[derive(Packet)]
#[packet(endian = big)]
pub struct Mesh {
    #[packet(count = u32)]
    triangles: Vec<[f32; 12]>,
}

/// A framed registry with varints, as Minecraft has.
#[derive(Packet)]
#[packet(registry, endian = big, tag = varint, frame(len = varint))]
pub enum Event {
    KeepAlive(i64),
    Moved {
        #[packet(repr = varint)]
        entity: i32,
        delta: [i16; 3],
        on_ground: bool,
    },
    Said {
        sender: String,
        text: String,
    },
}

#[derive(Packet)]
#[packet(endian = big, bits)]
struct Entity {
    #[packet(repr = u10)]
    id: u16,
    #[packet(repr = i18 / 64)]
    x: f32,
    #[packet(repr = i18 / 64)]
    y: f32,
    #[packet(repr = u7)]
    health: Option<u8>,
    crouching: bool,
}

#[derive(Packet)]
#[packet(endian = big, bits)]
pub struct Snapshot {
    #[packet(count = u10)]
    entities: Vec<Entity>,
}

/// A map of varints, under a checksum.
#[derive(Packet)]
#[packet(checksum(repr = u16, with = miaonet_schema::checksum::INTERNET))]
pub struct Table {
    #[packet(value(repr = varint))]
    scores: BTreeMap<String, Vec<u32>>,
}

/// Long text.
#[derive(Packet)]
#[packet(text(len = varint))]
pub struct Article {
    title: String,
    body: String,
}

/// Nested values.
#[derive(Packet)]
#[packet(endian = big, list(count = u8))]
pub enum Outline {
    Leaf(i32),
    Branch(Vec<Outline>),
}

#[derive(Packet)]
#[packet(format = Game)]
enum Gait {
    Walking,
    Running,
    Swimming,
}

#[derive(Packet)]
#[packet(format = Game)]
struct Stride {
    gait: Gait,
    #[packet(repr = varint)]
    millis: u32,
    position: Vec2,
}

/// A long list of small structs.
#[derive(Packet)]
#[packet(format = Game)]
pub struct Track {
    strides: Vec<Stride>,
}

fn float(rng: &mut Rng) -> f32 {
    rng.u32(..=2_000_000) as f32 / 1000.0 - 1000.0
}

fn pair(rng: &mut Rng) -> Vec2 {
    Vec2 { x: float(rng), y: float(rng) }
}

/// Of `least` to `most` bytes.
fn text(rng: &mut Rng, least: usize, most: usize, is_chinese: bool) -> String {
    let (len, mut text) = (rng.usize(least..=most), String::new());
    while text.len() < len {
        text.push(if is_chinese && len - text.len() >= 3 {
            rng.char('\u{4e00}'..='\u{9fa5}')
        } else {
            rng.lowercase()
        });
    }
    text
}

fn name(rng: &mut Rng) -> String {
    let is_chinese = rng.u8(..4) == 0;
    text(rng, 3, 16, is_chinese)
}

pub fn frame(rng: &mut Rng) -> Frame {
    let flags = rng.u16(..);
    let dashes = (flags & 8 != 0).then(|| rng.u8(..));
    Frame {
        position: pair(rng),
        animation_frame: rng.u16(..),
        animation_id: rng.u16(..),
        scale: pair(rng),
        flags,
        dashes,
    }
}

fn player(rng: &mut Rng) -> Player {
    Player {
        graphics: rng
            .bool()
            .then(|| [(); 4].map(|()| Hair { length: rng.u8(..), color: rng.i32(..) })),
        state: rng.bool().then(|| State {
            position: pair(rng),
            dashes: rng.u8(..),
            time_rate: float(rng),
            sprite: rng.u8(..),
            dead: rng.bool(),
        }),
        channel: rng.i32(0..=2),
        id: rng.i32(0..=100_000),
        name: name(rng),
        map: text(rng, 15, 40, false),
        side: rng.u8(..=2),
        room: text(rng, 2, 8, false),
    }
}

pub fn roster(rng: &mut Rng) -> Roster {
    Roster {
        id: rng.i32(0..=100_000),
        name: name(rng),
        channels: (0..3).map(|id| Channel { id, name: name(rng) }).collect(),
        players: (0..100).map(|_| player(rng)).collect(),
    }
}

pub fn mesh(rng: &mut Rng) -> Mesh {
    Mesh { triangles: (0..1000).map(|_| [(); 12].map(|()| float(rng))).collect() }
}

pub fn event(rng: &mut Rng) -> Event {
    match rng.u8(..8) {
        0 => Event::KeepAlive(rng.i64(..)),
        1 => Event::Said { sender: name(rng), text: text(rng, 5, 200, false) },
        _ => Event::Moved {
            entity: rng.i32(0..100_000),
            delta: [(); 3].map(|()| rng.i16(..)),
            on_ground: rng.bool(),
        },
    }
}

pub fn snapshot(rng: &mut Rng) -> Snapshot {
    let entity = |id| Entity {
        id,
        x: float(rng),
        y: float(rng),
        health: rng.bool().then(|| rng.u8(..=100)),
        crouching: rng.bool(),
    };
    Snapshot { entities: (0..100).map(entity).collect() }
}

pub fn table(rng: &mut Rng) -> Table {
    let row =
        |_| (text(rng, 8, 16, false), (0..20).map(|_| rng.u32(..) >> rng.u32(..32)).collect());
    Table { scores: (0..50).map(row).collect() }
}

fn article(rng: &mut Rng, is_chinese: bool) -> Article {
    Article { title: name(rng), body: text(rng, 8000, 8000, is_chinese) }
}

pub fn ascii_article(rng: &mut Rng) -> Article {
    article(rng, false)
}

pub fn chinese_article(rng: &mut Rng) -> Article {
    article(rng, true)
}

pub fn outline(rng: &mut Rng) -> Outline {
    fn of_height(height: u32, rng: &mut Rng) -> Outline {
        match height {
            0 => Outline::Leaf(rng.i32(..)),
            _ => Outline::Branch((0..rng.u8(1..=3)).map(|_| of_height(height - 1, rng)).collect()),
        }
    }

    of_height(8, rng)
}

pub fn track(rng: &mut Rng) -> Track {
    let stride = |_| Stride {
        gait: match rng.u8(..3) {
            0 => Gait::Walking,
            1 => Gait::Running,
            _ => Gait::Swimming,
        },
        millis: rng.u32(..1000),
        position: pair(rng),
    };
    Track { strides: (0..5000).map(stride).collect() }
}
