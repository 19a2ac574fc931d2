//! Bit runs, enums, regions, maps and registries.

use super::{Net, Table, by_hand, len16, require, take};
use crate::harness::{Bench, Error, Result};
use crate::peers::plain::{list, put_varint, varint};
use crate::rng::Rng;
use bytes::{Buf, BufMut, BytesMut};
use miaonet_schema::prelude::*;
use std::collections::BTreeMap;
use std::hint::black_box;

pub fn add(table: &mut Table) {
    table.add::<Bits>();
    table.add::<Shapes>();
    table.add::<Regions>();
    table.add::<Scores>();
    table.add_with::<Command>(into_bytes_mut, &["encode", "decode", "into BytesMut"]);
}

#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Net)]
struct Bits {
    #[packet(repr = u1)]
    last: bool,
    #[packet(repr = u3)]
    kind: u8,
    #[packet(repr = u12)]
    stream: u16,
    #[packet(repr = i26)]
    x: i32,
    #[packet(repr = i26)]
    z: i32,
    #[packet(repr = i12)]
    y: i16,
}

by_hand!(
    Bits,
    "bit-runs",
    |rng| Self {
        last: rng.one_in(2),
        kind: rng.range(0, 7) as u8,
        stream: rng.range(0, 4095) as u16,
        x: rng.next() as i32 >> 6,
        z: rng.next() as i32 >> 6,
        y: rng.next() as i16 >> 4,
    },
    |&Self { last, kind, stream, x, z, y }, out| {
        require(
            kind < 8 && stream < 4096 && x << 6 >> 6 == x && z << 6 >> 6 == z && y << 4 >> 4 == y,
        )?;
        out.put_u16(u16::from(last) << 15 | u16::from(kind) << 12 | stream);
        out.put_i64(i64::from(x) << 38 | (i64::from(z) & 0x3ff_ffff) << 12 | i64::from(y) & 0xfff)
    },
    |buf| {
        let (head, place) = (buf.try_get_u16()?, buf.try_get_i64()?);
        Self {
            last: head >> 15 == 1,
            kind: (head >> 12 & 7) as u8,
            stream: head & 0xfff,
            x: (place >> 38) as i32,
            z: (place << 26 >> 38) as i32,
            y: (place << 52 >> 52) as i16,
        }
    },
);

#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Net)]
enum Shape {
    Nothing,
    Dot(i16, i16),
    Circle(i16, i16, u32),
    Label(u64),
}

#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Net)]
struct Shapes(Vec<Shape>);

by_hand!(
    Shapes,
    "enums",
    |rng| Self(rng.list(1, 20, |rng| match (rng.range(0, 3), rng.next()) {
        (0, _) => Shape::Nothing,
        (1, n) => Shape::Dot(n as i16, 1),
        (2, n) => Shape::Circle(2, n as i16, n as u32),
        (_, n) => Shape::Label(n),
    })),
    |Self(shapes), out| {
        out.put_u16(len16(shapes.len())?);
        shapes.iter().for_each(|shape| put_shape(shape, out))
    },
    |buf| {
        let count = buf.try_get_u16()?.into();
        Self(list(buf, count, 1, shape)?)
    },
);

fn put_shape(shape: &Shape, out: &mut Vec<u8>) {
    match *shape {
        Shape::Nothing => out.put_u8(0),
        Shape::Dot(x, y) => {
            out.put_u8(1);
            out.put_i16(x);
            out.put_i16(y);
        }
        Shape::Circle(x, y, radius) => {
            out.put_u8(2);
            out.put_i16(x);
            out.put_i16(y);
            out.put_u32(radius);
        }
        Shape::Label(id) => {
            out.put_u8(3);
            out.put_u64(id);
        }
    }
}

fn shape(buf: &mut &[u8]) -> Result<Shape> {
    Ok(match buf.try_get_u8()? {
        0 => Shape::Nothing,
        1 => Shape::Dot(buf.try_get_i16()?, buf.try_get_i16()?),
        2 => Shape::Circle(buf.try_get_i16()?, buf.try_get_i16()?, buf.try_get_u32()?),
        3 => Shape::Label(buf.try_get_u64()?),
        _ => return Err(Error::Invalid),
    })
}

/// Extensions in a hello, as in TLS, inside a frame with a varint length.
#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Net, frame(len = varint))]
struct Regions(u32, #[packet(len = u16)] Vec<Extension>);

#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Net)]
struct Extension(u16, #[packet(len = u16)] (u32, u64));

by_hand!(
    Regions,
    "nested-regions",
    |rng| Self(7, rng.list(1, 16, |rng| Extension(rng.next() as u16, (3, rng.next())))),
    |Self(version, extensions), out| {
        let len = len16(16 * extensions.len())?;
        put_varint(u32::from(len) + 6, out);
        out.put_u32(*version);
        out.put_u16(len);
        for &Extension(kind, (a, b)) in extensions {
            out.put_u16(kind);
            out.put_u16(12);
            out.put_u32(a);
            out.put_u64(b);
        }
    },
    |buf| {
        let len = varint(buf)? as usize;
        let frame = &mut take(buf, len)?;
        let (version, len) = (frame.try_get_u32()?, frame.try_get_u16()?.into());
        let (list, mut extensions) = (&mut take(frame, len)?, Vec::with_capacity(len / 16));
        while !list.is_empty() {
            let (kind, len) = (list.try_get_u16()?, list.try_get_u16()?.into());
            let body = &mut take(list, len)?;
            extensions.push(Extension(kind, (body.try_get_u32()?, body.try_get_u64()?)));
            require(body.is_empty())?;
        }
        require(frame.is_empty())?;
        Self(version, extensions)
    },
);

#[derive(Packet, Clone, Debug, PartialEq)]
#[packet(format = Net)]
struct Scores(BTreeMap<u32, u64>);

by_hand!(
    Scores,
    "map",
    |rng| Self(rng.list(1, 30, |rng| (rng.next() as u32, rng.next())).into_iter().collect()),
    |Self(scores), out| {
        out.put_u16(len16(scores.len())?);
        for (player, score) in scores {
            out.put_u32(*player);
            out.put_u64(*score);
        }
    },
    |buf| {
        let mut scores = BTreeMap::new();
        for _ in 0..buf.try_get_u16()? {
            require(scores.insert(buf.try_get_u32()?, buf.try_get_u64()?).is_none())?;
        }
        Self(scores)
    },
);

/// A registry of packets that are each two numbers, and the same by hand.
macro_rules! commands {
    ($($id:literal $name:ident($a:ty: $put_a:ident $get_a:ident, $b:ty: $put_b:ident $get_b:ident),)*) => {
        #[derive(Packet, Clone, Debug, PartialEq)]
        #[packet(format = Net, registry, frame(len = u16, tag = u16))]
        enum Command {
            $(#[packet(id = $id)] $name($a, $b),)*
        }

        fn any_command(rng: &mut Rng) -> Command {
            let all = [$(Command::$name(rng.next() as $a, rng.next() as $b)),*];
            all[rng.range(0, all.len() - 1)].clone()
        }

        #[inline]
        fn put_command(command: &Command, out: &mut impl BufMut) {
            match *command {
                $(Command::$name(a, b) => {
                    out.put_u16((size_of::<$a>() + size_of::<$b>()) as u16);
                    out.put_u16($id);
                    out.$put_a(a);
                    out.$put_b(b);
                })*
            }
        }

        #[inline]
        fn command(buf: &mut &[u8]) -> Result<Command> {
            let (len, id) = (buf.try_get_u16()?.into(), buf.try_get_u16()?);
            let body = &mut take(buf, len)?;
            let command = match id {
                $($id => Command::$name(body.$get_a()?, body.$get_b()?),)*
                _ => return Err(Error::Invalid),
            };
            require(body.is_empty()).map(|()| command)
        }
    };
}

commands! {
    1 Open(u8: put_u8 try_get_u8, u32: put_u32 try_get_u32),
    2 Close(u32: put_u32 try_get_u32, u16: put_u16 try_get_u16),
    3 Seek(u32: put_u32 try_get_u32, i64: put_i64 try_get_i64),
    4 Read(u64: put_u64 try_get_u64, u16: put_u16 try_get_u16),
    5 Lock(u16: put_u16 try_get_u16, u8: put_u8 try_get_u8),
    6 Move(i32: put_i32 try_get_i32, i32: put_i32 try_get_i32),
    8 Ping(u64: put_u64 try_get_u64, u64: put_u64 try_get_u64),
    9 Quit(u8: put_u8 try_get_u8, u8: put_u8 try_get_u8),
}

by_hand!(
    Command,
    "registry",
    |rng| any_command(rng),
    |value, out| put_command(value, out),
    |buf| command(buf)?
);

fn into_bytes_mut(mut bench: Bench<Command>) -> Bench<Command> {
    fn pass(batch: &'static [Command], encode: impl Fn(&Command, &mut BytesMut)) -> impl FnMut() {
        let mut out = BytesMut::new();
        move || {
            out.clear();
            batch.iter().for_each(|command| encode(black_box(command), black_box(&mut out)));
        }
    }

    let batch = bench.batch;
    bench.cases.add("into BytesMut", "plain", batch.len(), pass(batch, put_command));
    bench.cases.add(
        "into BytesMut",
        "miaonet",
        batch.len(),
        pass(batch, |command, out| command.encode(out).unwrap()),
    );
    bench
}
