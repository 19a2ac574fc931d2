//! MAVLink 2: a payload without its trailing zeros, and a CRC over a byte that is never sent.
//!
//! It needs the feature `crc`.

use miaonet_schema::checksum::CRC_16_MCRF4XX;
use miaonet_schema::prelude::*;
use miaonet_schema::transform::TrimZeros;
use serde::Deserialize;

#[derive(Format)]
#[format(endian = little, tag = u24)]
pub struct Mavlink;

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Mavlink, magic = [0xfd])]
pub struct Frame {
    #[packet(slot(size = u8, signed = u8))]
    pub compat_flags: u8,
    pub seq: u8,
    pub system_id: u8,
    pub component_id: u8,
    #[packet(slot(id = u24), tag = id, len = size, via = TrimZeros)]
    #[serde(flatten)]
    pub message: Message,
    /// Carried, and not verified.
    #[packet(checksum(repr = u16, with = crc, over = size..=message), when = signed)]
    pub signature: Option<[u8; 13]>,
}

/// Each message adds a byte of its own, so that two ends that disagree on its fields find out.
fn crc(bytes: &[u8]) -> u16 {
    let extra = match u32::from_le_bytes([bytes[6], bytes[7], bytes[8], 0]) {
        HEARTBEAT => 50,
        ATTITUDE => 39,
        COMMAND_LONG => 152,
        STATUSTEXT => 83,
        _ => 0,
    };
    CRC_16_MCRF4XX.of([bytes, &[extra]])
}

const HEARTBEAT: u32 = 0;
const ATTITUDE: u32 = 30;
const COMMAND_LONG: u32 = 76;
const STATUSTEXT: u32 = 253;

#[derive(Packet, Debug, PartialEq, Deserialize)]
#[packet(format = Mavlink)]
#[serde(tag = "message", content = "fields", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Message {
    #[packet(id = HEARTBEAT)]
    Heartbeat {
        custom_mode: u32,
        r#type: u8,
        autopilot: u8,
        base_mode: u8,
        system_status: u8,
        mavlink_version: u8,
    },
    #[packet(id = ATTITUDE)]
    Attitude {
        time_boot_ms: u32,
        roll: f32,
        pitch: f32,
        yaw: f32,
        rollspeed: f32,
        pitchspeed: f32,
        yawspeed: f32,
    },
    #[packet(id = COMMAND_LONG)]
    CommandLong {
        param1: f32,
        param2: f32,
        param3: f32,
        param4: f32,
        param5: f32,
        param6: f32,
        param7: f32,
        command: u16,
        target_system: u8,
        target_component: u8,
        confirmation: u8,
    },
    #[packet(id = STATUSTEXT)]
    Statustext {
        severity: u8,
        #[packet(len = 50, until = 0)]
        text: String,
        id: u16,
        chunk_seq: u8,
    },
}
