//! The bundled protocols' hooks in other languages, which `generate` writes in place of stubs.

use miaonet_tools::Language;

pub type Files = &'static [(Language, &'static str)];

pub const MIAONET: Files = &[
    // C#

    // TypeScript

    // Lua
];

pub const MIAONET_V05: Files = &[
    // C#

    (Language::Java, include_str!("miaonet_v05/Hooks.java")),

    // TypeScript

    // Lua
];

pub const BLOCKOFFENSIVE: Files = &[
    // C#

    (Language::Java, include_str!("blockoffensive/Hooks.java")),

    // TypeScript

    // Lua
];
