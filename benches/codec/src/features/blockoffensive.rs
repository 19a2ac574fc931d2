//! Three typical BlockOffensive packets.

use super::{Table, by_hand, require, take, utf8};
use crate::harness::Result;
use crate::peers::plain::{boolean, list, need, put_varint, varint};
use bytes::{Buf, BufMut};
use miaonet_schema::protocols::blockoffensive::{CSScoreboard, PingS2C, VoteSync};

pub fn add(table: &mut Table) {
    table.add::<CSScoreboard>();
    table.add::<PingS2C>();
    table.add::<VoteSync>();
}

fn check_units(text: &str, max: usize) -> Result<()> {
    require(text.len() <= max || text.encode_utf16().count() <= max)
}

fn put_string(text: &str, max: usize, out: &mut Vec<u8>) -> Result<()> {
    check_units(text, max)?;
    put_varint(text.len() as u32, out);
    out.put_slice(text.as_bytes());
    Ok(())
}

fn string(buf: &mut &[u8], max: usize) -> Result<String> {
    let len = varint(buf)? as usize;
    let text = utf8(take(buf, len)?)?;
    check_units(&text, max).map(|()| text)
}

fn int(buf: &mut &[u8]) -> Result<i32> {
    varint(buf).map(u32::cast_signed)
}

by_hand!(
    CSScoreboard,
    "CSScoreboard",
    |rng| Self {
        map: rng.text(5, 20, false),
        rounds: rng.list(0, 24, |rng| rng.range(1, 4) as i32 * if rng.one_in(2) { 1 } else { -1 }),
        half_rounds: 12,
        elapsed_seconds: rng.range(0, 3000) as i32,
        ct_loss: 1,
        t_loss: 2,
    },
    |board, out| {
        put_string(&board.map, 128, out)?;
        require(board.rounds.len() <= 64)?;
        put_varint(board.rounds.len() as u32, out);
        board.rounds.iter().for_each(|round| put_varint(round.cast_unsigned(), out));
        for number in [board.half_rounds, board.elapsed_seconds, board.ct_loss, board.t_loss] {
            out.put_i32(number);
        }
    },
    |buf| {
        let (map, count) = (string(buf, 128)?, varint(buf)? as usize);
        require(count <= 64)?;
        let rounds = list(buf, count, 1, int)?;
        need(buf, 16)?;
        let (half_rounds, elapsed_seconds) = (buf.get_i32(), buf.get_i32());
        Self {
            map,
            rounds,
            half_rounds,
            elapsed_seconds,
            ct_loss: buf.get_i32(),
            t_loss: buf.get_i32(),
        }
    },
);

by_hand!(
    PingS2C,
    "PingS2C",
    |rng| Self {
        sender_name: rng.text(3, 16, false),
        ping_type: rng.range(0, 5) as i32,
        x: rng.float().into(),
        y: rng.float().into(),
        z: rng.float().into(),
    },
    |ping, out| {
        put_string(&ping.sender_name, 64, out)?;
        put_varint(ping.ping_type.cast_unsigned(), out);
        [ping.x, ping.y, ping.z].into_iter().for_each(|number| out.put_f64(number))
    },
    |buf| {
        let (sender_name, ping_type) = (string(buf, 64)?, int(buf)?);
        need(buf, 24)?;
        Self { sender_name, ping_type, x: buf.get_f64(), y: buf.get_f64(), z: buf.get_f64() }
    },
);

by_hand!(
    VoteSync,
    "VoteSync",
    |rng| Self {
        active: !rng.one_in(5),
        title_key: rng.text(15, 40, false),
        remaining_seconds: rng.range(0, 180) as i32,
        agree: rng.range(0, 5) as i32,
        disagree: rng.range(0, 5) as i32,
        not_voted: rng.range(0, 5) as i32,
        eligible: 10,
        threshold: 0.5,
        result: rng.range(0, 2) as i32,
    },
    |vote, out| {
        out.put_u8(vote.active.into());
        put_string(&vote.title_key, 128, out)?;
        for number in
            [vote.remaining_seconds, vote.agree, vote.disagree, vote.not_voted, vote.eligible]
        {
            put_varint(number.cast_unsigned(), out);
        }
        out.put_f32(vote.threshold);
        put_varint(vote.result.cast_unsigned(), out)
    },
    |buf| Self {
        active: boolean(buf)?,
        title_key: string(buf, 128)?,
        remaining_seconds: int(buf)?,
        agree: int(buf)?,
        disagree: int(buf)?,
        not_voted: int(buf)?,
        eligible: int(buf)?,
        threshold: buf.try_get_f32()?,
        result: int(buf)?,
    },
);
