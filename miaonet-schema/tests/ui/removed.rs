//! An ID that counts on from a variant that `cfg` can remove, whether or not this build has that.

use miaonet_schema::prelude::*;

#[derive(Packet)]
enum Kept {
    Start,
    #[cfg(debug_assertions)]
    Dump,
    Ban,
    Quit,
}

#[derive(Packet)]
enum Removed {
    Start,
    #[cfg(not(debug_assertions))]
    Dump,
    Ban,
    Quit,
}

macro_rules! packets {
    ($name:ident $variants:tt) => {
        #[derive(Packet)]
        enum $name $variants
    };
}

packets!(KeptInMacro { Start, #[cfg(debug_assertions)] Dump, Ban });
packets!(RemovedInMacro { Start, #[cfg(not(debug_assertions))] Dump, Ban });

// Nothing here depends on the build.
#[derive(Packet)]
enum Sound {
    Start,
    #[cfg(not(debug_assertions))]
    Dump,
    #[packet(id = 2)]
    Ban,
    // #[cfg(debug_assertions)] Comment,
    Quit,
    #[cfg(debug_assertions)]
    Last,
}

fn main() {}
