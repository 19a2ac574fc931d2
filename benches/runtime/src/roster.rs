//! The codec benchmark's roster of 100 players, declared for both stacks.

use std::io::Cursor;

use binrw::{BinRead, binread};
use fastrand::Rng;
use miaonet_schema::prelude::*;

const PLAYERS: usize = 100;

/// Its list is its only allocation.
#[derive(Packet)]
#[packet(endian = big, frame(len = u32))]
pub struct Roster<'a>(#[packet(count = u16)] Vec<Player<'a>>);

/// The same bytes with no allocation, but each move of it copies 10 KB.
#[derive(Packet)]
#[packet(endian = big, frame(len = u32))]
pub struct ArrayRoster<'a>(u16, [Player<'a>; PLAYERS]);

#[derive(Packet, Debug, PartialEq)]
#[packet(endian = big, text(len = u16))]
struct Player<'a> {
    #[packet(slot(has = u8), when = has.bit(0))]
    graphics: Option<[Hair; 4]>,
    #[packet(when = has.bit(1))]
    state: Option<State>,
    channel: i32,
    id: i32,
    name: &'a str,
    map: &'a str,
    side: u8,
    room: &'a str,
}

#[derive(Packet, BinRead, Clone, Copy, Debug, PartialEq)]
#[packet(endian = big)]
struct Hair {
    length: u8,
    color: [u8; 4],
}

#[derive(Packet, BinRead, Clone, Copy, Debug, PartialEq)]
#[packet(endian = big)]
struct State {
    position: [f32; 2],
    dashes: u8,
    time_rate: f32,
    sprite: u8,
    #[br(try_map = |byte: u8| if byte < 2 { Ok(byte == 1) } else { Err("invalid bool") })]
    dead: bool,
}

#[binread]
#[br(big)]
pub struct UsualRoster {
    #[br(temp)]
    count: u16,
    #[br(count = count)]
    players: Vec<UsualPlayer>,
}

#[binread]
#[br(big)]
pub struct UsualArrayRoster(#[br(temp)] u16, [UsualPlayer; PLAYERS]);

pub fn read_usual<T: for<'a> BinRead<Args<'a> = ()>>(body: &[u8]) -> T {
    T::read_be(&mut Cursor::new(body)).unwrap()
}

#[binread]
struct UsualPlayer {
    #[br(temp)]
    has: u8,
    #[br(if(has & 1 != 0))]
    graphics: Option<[Hair; 4]>,
    #[br(if(has & 2 != 0))]
    state: Option<State>,
    channel: i32,
    id: i32,
    #[br(parse_with = read_text)]
    name: String,
    #[br(parse_with = read_text)]
    map: String,
    side: u8,
    #[br(parse_with = read_text)]
    room: String,
}

/// In one call, which is faster than binrw's `count`.
#[binrw::parser(reader, endian)]
fn read_text() -> binrw::BinResult<String> {
    let mut bytes = vec![0; u16::read_options(reader, endian, ())?.into()];
    reader.read_exact(&mut bytes)?;
    Ok(String::from_utf8(bytes).map_err(std::io::Error::other)?)
}

impl UsualPlayer {
    fn borrowed(&self) -> Player<'_> {
        let Self { graphics, state, channel, id, ref name, ref map, side, ref room } = *self;
        Player { graphics, state, channel, id, name, map, side, room }
    }

    fn random(rng: &mut Rng) -> Self {
        let hair = |rng: &mut Rng| Hair { length: rng.u8(..), color: rng.u32(..).to_be_bytes() };
        let is_chinese = rng.u8(..4) == 0;
        Self {
            graphics: rng.bool().then(|| [(); 4].map(|()| hair(rng))),
            state: rng.bool().then(|| State {
                position: [rng.f32(), rng.f32()],
                dashes: rng.u8(..),
                time_rate: rng.f32(),
                sprite: rng.u8(..),
                dead: rng.bool(),
            }),
            channel: rng.i32(0..=2),
            id: rng.i32(0..=100_000),
            name: text(rng, 3, 16, is_chinese),
            map: text(rng, 15, 40, false),
            side: rng.u8(..=2),
            room: text(rng, 2, 8, false),
        }
    }
}

/// Of `least` to `most` bytes.
fn text(rng: &mut Rng, least: usize, most: usize, is_chinese: bool) -> String {
    let (len, mut text) = (rng.usize(least..=most), String::new());
    while text.len() < len {
        let is_wide = is_chinese && len - text.len() >= 3;
        text.push(if is_wide { rng.char('\u{4e00}'..='\u{9fa5}') } else { rng.lowercase() });
    }
    text
}

/// The frame of a random roster, which both stacks read alike.
pub fn random_frame(rng: &mut Rng) -> Vec<u8> {
    let players = [(); PLAYERS].map(|()| UsualPlayer::random(rng));
    let expected = Roster(players.iter().map(UsualPlayer::borrowed).collect());
    let frame = expected.to_bytes().unwrap();
    assert_eq!(Roster::decode(&frame).unwrap().0, expected.0);
    assert_eq!(ArrayRoster::decode(&frame).unwrap().1[..], expected.0);
    let body = &frame[size_of::<u32>()..];
    for usual in
        [read_usual::<UsualRoster>(body).players, read_usual::<UsualArrayRoster>(body).0.into()]
    {
        assert_eq!(Vec::from_iter(usual.iter().map(UsualPlayer::borrowed)), expected.0);
    }
    frame
}
