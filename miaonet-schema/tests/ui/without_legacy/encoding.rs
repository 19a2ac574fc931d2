//! An encoding whose feature is off.

use miaonet_schema::prelude::*;

#[derive(Packet)]
struct Name(#[packet(encoding = gbk)] String);

fn main() {}
