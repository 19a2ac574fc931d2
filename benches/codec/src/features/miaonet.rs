//! Three typical MiaoNet packets.

use super::{Table, by_hand, require};
use crate::harness::Result;
use crate::peers::plain::{boolean, need, put_string, string};
use crate::rng::Rng;
use bytes::{Buf, BufMut};
use miaonet_schema::protocols::miaonet::*;

pub fn add(table: &mut Table) {
    table.add::<Notification<PlayerFrame>>();
    table.add::<ChatMessage>();
    table.add::<PlayerMapChanged>();
}

fn any_vector(rng: &mut Rng) -> Vector2 {
    Vector2 { x: rng.float(), y: rng.float() }
}

fn put_vector(vector: Vector2, out: &mut Vec<u8>) {
    out.put_f32_le(vector.x);
    out.put_f32_le(vector.y);
}

fn vector(buf: &mut &[u8]) -> Vector2 {
    Vector2 { x: buf.get_f32_le(), y: buf.get_f32_le() }
}

by_hand!(
    Notification<PlayerFrame>,
    "PlayerFrameNotification",
    |rng| {
        let dashes = rng.one_in(10).then_some(1);
        let packet = PlayerFrame {
            position: any_vector(rng),
            animation_frame: rng.next() as u16,
            animation_id: Animation(rng.range(0, 73) as u16),
            scale: any_vector(rng),
            flags: FrameFlags::from_bits_retain(u16::from(dashes.is_some()) << 3),
            dashes,
        };
        Self { player_id: rng.next() as i32, packet }
    },
    |Self { player_id, packet }, out| {
        require(packet.flags.contains(FrameFlags::DASHES_CHANGE) == packet.dashes.is_some())?;
        out.put_i32_le(*player_id);
        put_vector(packet.position, out);
        out.put_u16_le(packet.animation_frame);
        out.put_u16_le(packet.animation_id.0);
        put_vector(packet.scale, out);
        out.put_u16_le(packet.flags.bits());
        packet.dashes.into_iter().for_each(|dashes| out.put_u8(dashes))
    },
    |buf| {
        need(buf, 26)?;
        let (player_id, position) = (buf.get_i32_le(), vector(buf));
        let (animation_frame, animation_id, scale) =
            (buf.get_u16_le(), Animation(buf.get_u16_le()), vector(buf));
        let flags = FrameFlags::from_bits_retain(buf.get_u16_le());
        let dashes =
            flags.contains(FrameFlags::DASHES_CHANGE).then(|| buf.try_get_u8()).transpose()?;
        Self {
            player_id,
            packet: PlayerFrame { position, animation_frame, animation_id, scale, flags, dashes },
        }
    },
);

by_hand!(
    ChatMessage,
    "ChatMessage",
    |rng| {
        let chinese = rng.one_in(2);
        Self {
            r#type: (rng.range(0, 3) as u8).into(),
            source_player: (!rng.one_in(5)).then(|| rng.next() as i32),
            content: rng.text(2, 60, chinese),
        }
    },
    |message, out| {
        out.put_u8(message.r#type.into());
        out.put_u8(message.source_player.is_some().into());
        message.source_player.into_iter().for_each(|player| out.put_i32_le(player));
        put_string(&message.content, out)?
    },
    |buf| Self {
        r#type: buf.try_get_u8()?.into(),
        source_player: boolean(buf)?.then(|| buf.try_get_i32_le()).transpose()?,
        content: string(buf)?,
    },
);

by_hand!(
    PlayerMapChanged,
    "PlayerMapChanged",
    |rng| Self {
        location: PlayerLocation {
            map_sid: rng.text(10, 50, false),
            map_side: (rng.range(0, 2) as u8).into(),
            map_room: rng.text(1, 12, false),
        },
        initial_state: (!rng.one_in(4)).then(|| PlayerState {
            position: any_vector(rng),
            dashes: 1,
            delta_time: rng.float(),
            player_sprite_mode: (rng.range(0, 4) as u8).into(),
        }),
    },
    |Self { location, initial_state }, out| {
        put_string(&location.map_sid, out)?;
        out.put_u8(location.map_side.into());
        put_string(&location.map_room, out)?;
        out.put_u8(initial_state.is_some().into());
        if let Some(state) = initial_state {
            put_vector(state.position, out);
            out.put_u8(state.dashes);
            out.put_f32_le(state.delta_time);
            out.put_u8(state.player_sprite_mode.into());
        }
    },
    |buf| Self {
        location: PlayerLocation {
            map_sid: string(buf)?,
            map_side: buf.try_get_u8()?.into(),
            map_room: string(buf)?
        },
        initial_state: boolean(buf)?.then(|| state(buf)).transpose()?,
    },
);

fn state(buf: &mut &[u8]) -> Result<PlayerState> {
    need(buf, 14)?;
    let (position, dashes, delta_time) = (vector(buf), buf.get_u8(), buf.get_f32_le());
    Ok(PlayerState { position, dashes, delta_time, player_sprite_mode: buf.get_u8().into() })
}
