//! The same program with no codec, whose size is taken from the others'. It is never run.

#![no_std]
#![no_main]

fn echo(_: &[u8], _: &mut [u8]) -> Option<usize> {
    None
}

#[cortex_m_rt::entry]
fn main() -> ! {
    embedded::check(echo)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    embedded::exit(false)
}
