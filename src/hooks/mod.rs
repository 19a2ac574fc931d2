//! The bundled protocols' hooks in other languages, which `generate` writes in place of stubs.

use miaonet_tools::Language;

type Files = [(Language, &'static str); 4];

macro_rules! files_in {
    ($folder:literal) => {
        [
            (Language::CSharp, include_str!(concat!($folder, "/Hooks.cs"))),
            (Language::Java, include_str!(concat!($folder, "/Hooks.java"))),
            (Language::TypeScript, include_str!(concat!($folder, "/hooks.ts"))),
            (Language::Wireshark, include_str!(concat!($folder, "/hooks.lua"))),
        ]
    };
}

pub const MIAONET_V05: Files = files_in!("miaonet_v05");
pub const BLOCKOFFENSIVE: Files = files_in!("blockoffensive");
