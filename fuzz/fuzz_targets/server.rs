//! The server's rules. The input decides what its clients do, and the simulation checks all that
//! they are sent.

#![no_main]

#[path = "../../tests/server/sim/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the rest is for the server's tests")]
mod sim;

use miaonet_fuzz::roll;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let input = &mut { input };
    let mut simulation = sim::Simulation::new([2, 4, 16][roll(input, 3)]);
    while !input.is_empty() {
        simulation.step(&mut |sides| roll(input, sides));
        simulation.check_rosters();
    }
});
