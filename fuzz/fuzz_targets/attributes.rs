//! Every attribute. The first byte picks a type, and the second whether the rest are its bytes or
//! the dice that make a value of it.

#![no_main]

#[path = "../../miaonet-schema/tests/laws/sample.rs"]
mod sample;
#[path = "../../miaonet-schema/tests/laws/specimens.rs"]
#[expect(dead_code, reason = "a crash has a backtrace, and needs no names")]
mod specimens;

use miaonet_fuzz::{oracle, roll};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let input = &mut { input };
    let specimen = specimens::all().nth(roll(input, specimens::all().count())).unwrap();
    if roll(input, 2) == 0 {
        (specimen.check_bytes)(input);
    } else {
        (specimen.check_sample)(&mut sample::Dice::new(&mut |sides| roll(input, sides)));
    }
});
