//! Every attribute. The input starts by picking a type, and whether the rest are its bytes or
//! the dice that make a value of it.

#![no_main]

#[path = "../../miaonet-schema/tests/mechanisms/specimens/mod.rs"]
mod mechanisms;
#[path = "../../miaonet-schema/tests/laws/sample.rs"]
mod sample;
#[path = "../../miaonet-schema/tests/laws/specimen.rs"]
mod specimen;
#[path = "../../miaonet-schema/tests/laws/specimens.rs"]
mod specimens;

use miaonet_fuzz::{oracle, roll};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let input = &mut { input };
    let all = || specimens::all().chain(mechanisms::all());
    let specimen = all().nth(roll(input, all().count())).unwrap();
    if roll(input, 2) == 0 {
        (specimen.check_bytes)(input);
    } else {
        (specimen.check_sample)(&mut sample::Dice::new(&mut |sides| roll(input, sides)));
    }
});
