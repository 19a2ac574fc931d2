//! The same enum, with deku's.

#![no_std]
#![no_main]

use deku::no_std_io::Cursor;
use deku::prelude::*;
use embedded::seen;

#[derive(DekuRead, DekuWrite)]
#[deku(endian = "big", id_type = "u8")]
enum Command {
    #[deku(id = 0)]
    Ping,
    #[deku(id = 1)]
    Led { index: u8, on: bool },
    #[deku(id = 2)]
    Move { x: i16, y: i16, speed: u32 },
    #[deku(id = 3)]
    Reading { sensor: u8, value: f32, serial: [u8; 4] },
}

fn echo(bytes: &[u8], out: &mut [u8]) -> Option<usize> {
    let (_, command) = seen(Command::from_bytes((bytes, 0)))?;
    // Its derive has `to_slice` only with an allocator.
    let mut writer = Writer::new(Cursor::new(out));
    seen(command.to_writer(&mut writer, ()))?;
    Some(writer.bits_written / 8)
}

#[cortex_m_rt::entry]
fn main() -> ! {
    embedded::check(echo)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    embedded::exit(false)
}
