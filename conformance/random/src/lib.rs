//! The declarations that `oracle declare` wrote last.

#![allow(unused_imports, unused_parens, unused_comparisons, reason = "they are random")]

use corpus::{Root, Suite};
use miaonet_schema::checksum::*;
use miaonet_schema::prelude::*;
use miaonet_schema::transform::*;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::CString;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddrV4};
use std::num::NonZero;

#[derive(Format)]
#[format(endian = big, text(len = u8), list(count = u8), max_depth = 20)]
struct F0;

#[derive(Format)]
#[format(endian = little, tag = varint)]
struct F1;

#[derive(Format)]
#[format(endian = big, tag = u16, text(until = 0), list(len = u16))]
struct F2;

#[derive(Format)]
#[format(endian = little, text(count = u16, encoding = utf16le), list(count = i32))]
struct F3;

include!("../../target/random.rs");

pub const SUITES: &[Suite] = &[Suite { name: "random", roots }];
