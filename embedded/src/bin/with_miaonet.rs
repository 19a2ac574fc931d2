//! A small enum, both ways, with this project's derive.

#![no_std]
#![no_main]

use embedded::seen;
use miaonet_schema::prelude::*;

#[derive(Packet)]
#[packet(endian = big)]
enum Command {
    Ping,
    Led { index: u8, on: bool },
    Move { x: i16, y: i16, speed: u32 },
    Reading { sensor: u8, value: f32, serial: [u8; 4] },
}

fn echo(bytes: &[u8], out: &mut [u8]) -> Option<usize> {
    let (command, _) = seen(Command::decode_prefix(bytes))?;
    seen(command.encode_to_slice(out))
}

#[cortex_m_rt::entry]
fn main() -> ! {
    embedded::check(echo)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    embedded::exit(false)
}
