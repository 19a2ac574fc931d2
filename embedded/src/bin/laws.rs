//! The checks of `miaonet-schema/tests/no_alloc`, on a 32-bit core with 16 KiB of memory.

#![no_std]
#![no_main]

#[path = "../../../miaonet-schema/tests/no_alloc/checks.rs"]
mod checks;

use core::fmt::{Arguments, Write};
use cortex_m_semihosting::hio::hstdout;

fn say(line: Arguments<'_>) {
    _ = hstdout().map(|mut out| writeln!(out, "{line}"));
}

#[cortex_m_rt::entry]
fn main() -> ! {
    for (name, check) in checks::ALL {
        check();
        say(format_args!("ok: {name}"));
    }
    embedded::exit(true)
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    say(format_args!("{info}"));
    embedded::exit(false)
}
