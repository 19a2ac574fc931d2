//! The bundled protocols' hooks in other languages, which `generate` writes in place of stubs.

use miaonet_tools::Language;

pub type Files = &'static [(Language, &'static str)];

pub const MIAONET: Files = &[
    // C#

    // Java

    // TypeScript

    // Lua
];

pub const MIAONET_V05: Files = &[
    // C#

    // Java

    // TypeScript

    // Lua
];

pub const BLOCKOFFENSIVE: Files = &[
    // C#

    // Java

    // TypeScript

    // Lua
];
