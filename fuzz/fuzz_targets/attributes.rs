//! Every attribute. The input starts by picking a type, and whether the rest are its bytes or
//! the choices that make a value of it.

#![no_main]

#[path = "../../miaonet-schema/tests/mechanisms/specimens/mod.rs"]
mod mechanisms;
#[path = "../../miaonet-schema/tests/laws/sampling.rs"]
#[allow(dead_code, reason = "only the tests check all of it")]
mod sampling;
#[path = "../../miaonet-schema/tests/laws/specimen.rs"]
mod specimen;
#[path = "../../miaonet-schema/tests/laws/specimens.rs"]
mod specimens;

use libfuzzer_sys::arbitrary::Unstructured;
use miaonet_fuzz::{oracle, roll};
use miaonet_tools::sample::Sampler;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let input = &mut { input };
    let all = || specimens::all().chain(mechanisms::all());
    let specimen = all().nth(roll(input, all().count())).unwrap();
    let (kind, ty) = (roll(input, 3), (specimen.sampled.ty)());
    let choices = &mut Unstructured::new(input);
    match kind {
        0 => _ = (specimen.check_bytes)(input),
        1 => _ = (specimen.check_value)(&Sampler::unchecked_from(ty, choices)),
        _ => {
            let encode = |value: &_| (specimen.sampled.encode)(value).map(|_| Clone::clone(value));
            let sample = Sampler::sample_from(ty, choices, encode).expect("no hook defeats it");
            (specimen.check_value)(&sample).expect("a sample encodes");
        }
    }
});
