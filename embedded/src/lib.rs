//! What the programs that are weighed have in common.

#![no_std]

use core::hint::black_box;
use cortex_m_semihosting::debug;

/// One of each variant of the enum that they both declare, and then two that are malformed.
const MESSAGES: [(&[u8], bool); 6] = [
    (&[0], true),
    (&[1, 3, 1], true),
    (&[2, 0xff, 0xfe, 0, 7, 0, 1, 0, 0], true),
    (&[3, 9, 0x3f, 0x80, 0, 0, 1, 2, 3, 4], true),
    (&[1, 3, 2], false),
    (&[2, 0xff], false),
];

/// Checks that `echo`, which decodes a message and encodes it again, gives back just the sound ones.
pub fn check(echo: fn(&[u8], &mut [u8]) -> Option<usize>) -> ! {
    let out = &mut [0; 16];
    let is_right = black_box(&MESSAGES).iter().all(|&(bytes, is_sound)| {
        let len = black_box(echo)(bytes, out);
        len.and_then(|len| out.get(..len)) == is_sound.then_some(bytes)
    });
    exit(is_right)
}

/// Hides a value or an error from the optimizer, so that all of the code that makes it is kept.
pub fn seen<T, E>(outcome: Result<T, E>) -> Option<T> {
    black_box(outcome).ok()
}

/// Ends the emulator.
pub fn exit(is_success: bool) -> ! {
    loop {
        debug::exit(if is_success { debug::EXIT_SUCCESS } else { debug::EXIT_FAILURE });
    }
}
