//! Declarations and assertions that every language's tests use.

use miaonet_schema::prelude::*;

// The README's example. A doc comment would show in each page.
#[derive(Packet)]
#[packet(endian = big, text(len = u8))]
pub struct Move<'a> {
    #[packet(max = 16)]
    player: &'a str,
    dashing: bool,
    #[packet(when = dashing, repr = varint)]
    speed: Option<u32>,
}

// It needs a hook.
#[derive(Packet)]
#[packet(validate = Self::check)]
pub struct Even(u8);

impl Even {
    fn check(&self) -> Result<(), &str> {
        if self.0.is_multiple_of(2) { Ok(()) } else { Err("it is odd") }
    }
}

pub fn is_generated(text: &str) -> bool {
    miaonet_codegen::generated_for(text).is_some()
}

/// Asserts that `text` has each of `parts`, whichever line ends git gave it.
#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    let text = text.replace("\r\n", "\n");
    for part in parts {
        assert!(text.contains(part), "this is missing:\n{part}\nfrom:\n{text}");
    }
}
