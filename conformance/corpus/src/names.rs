//! Names and comments that another language keeps for itself.

#![allow(non_snake_case, clippy::enum_variant_names, reason = "odd on purpose")]

use crate::Root;
use miaonet_schema::prelude::*;

#[derive(Packet)]
struct Rate {
    class: u8,
    r#final: u8,
    default: u8,
    params: u8,
    constructor: u8,
    end: u8,
    rate: u8,
    hash_code: u8,
    hashCode: u8,
}

/// Members of `Object`, of generated types and of generated functions.
#[derive(Packet)]
struct Members {
    wait: u8,
    to_string: u8,
    get_type: u8,
    equals: u8,
    __proto__: u8,
    decode: u8,
    encode: u8,
    to_bytes: u8,
    value: u8,
    reader: u8,
    writer: u8,
    r: u8,
    w: u8,
    this: u8,
    null: u8,
    function: u8,
    #[packet(count = r % 3)]
    length: Vec<u16>,
    _1: u8,
    größe: u8,
    名前: u8,
}

#[doc = "*/ /* </summary> <b> & ]] --[[ \\u000a \\u002a/ ${x} `y` @param {@link \"z\""]
#[doc = "a line\u{2028}class X {\r}\u{85}and its end\\"]
#[derive(Packet)]
enum Commented {
    #[doc = "*/ \\"]
    Commented {
        #[doc = "]==] \" \0 */"]
        r#type: u8,
        kind: u8,
        id: u8,
        tag: u8,
    },
    String(String),
    Object(builtin::Object),
    List(Vec<builtin::List>),
    Default,
    Decode,
}

#[derive(Packet)]
enum Cases {
    Ab,
    AB,
    Values,
    Cases,
    Name,
}

mod builtin {
    use miaonet_schema::prelude::*;

    macro_rules! named {
        ($($name:ident)*) => {
            $(#[derive(Packet)] pub struct $name(u8);)*

            #[derive(Packet)]
            pub struct All($($name,)* std::string::String, std::collections::BTreeMap<u8, u64>, Vec<u8>);
        };
    }

    named!(String Object List Map Set Error Record System Math Reader Writer Hooks WireException WireError Uint8Array Span Integer Edges);
}

pub fn roots() -> Vec<Root> {
    vec![
        Root::of::<Rate>().hex(&["01 02 03 04 05 06 07 08 09"]),
        Root::of::<Members>(),
        Root::of::<Commented>(),
        Root::of::<Cases>(),
        Root::of::<builtin::All>(),
    ]
}
