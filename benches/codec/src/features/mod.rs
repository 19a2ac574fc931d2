//! Every other feature, beside what a competent engineer writes by hand with `bytes`.
//!
//! The hand-written side makes the same checks, which the harness tests on corrupted input.

mod blockoffensive;
mod miaonet;
mod numbers;
mod structure;
mod text;

use crate::harness::{Bench, Codec, Derived, Error, Result, Workload, geometric_mean, is_wanted};
use crate::peers::plain::{Plain, need};
use miaonet_schema::prelude::*;

#[derive(Format)]
#[format(endian = big, text(len = u16), list(count = u16))]
pub struct Net;

trait ByHand: Sized {
    fn put(value: &Self, out: &mut Vec<u8>) -> Result<()>;
    fn get(input: &[u8]) -> Result<Self>;
}

/// Makes a type a workload: how to generate it, and how to encode and decode it by hand.
macro_rules! by_hand {
    (
        $type:ty, $name:expr,
        |$rng:ident| $generate:expr,
        |$value:pat_param, $out:ident| $encode:expr,
        |$buf:ident| $decode:expr $(,)?
    ) => {
        impl crate::harness::Workload for $type {
            const NAME: &str = $name;
            // Enough that the branch predictor does not learn the batch.
            const BATCH: usize = 2048;

            fn generate($rng: &mut crate::rng::Rng) -> Self {
                $generate
            }
        }

        impl super::ByHand for $type {
            #[inline]
            fn put($value: &Self, $out: &mut Vec<u8>) -> crate::harness::Result<()> {
                $encode;
                Ok(())
            }

            #[inline]
            fn get(mut input: &[u8]) -> crate::harness::Result<Self> {
                let $buf = &mut input;
                Ok($decode)
            }
        }

        crate::harness::hand_written!(crate::peers::plain::Plain {
            $type => super::ByHand::put, super::ByHand::get;
        });
    };
}
use by_hand;

fn take<'a>(buf: &mut &'a [u8], len: usize) -> Result<&'a [u8]> {
    need(buf, len)?;
    let (bytes, rest) = buf.split_at(len);
    *buf = rest;
    Ok(bytes)
}

fn len16(len: usize) -> Result<u16> {
    len.try_into().map_err(|_| Error::TooLong)
}

fn require(condition: bool) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::Invalid) }
}

fn utf8(bytes: &[u8]) -> Result<String> {
    str::from_utf8(bytes).map(String::from).map_err(|_| Error::Invalid)
}

#[derive(Default)]
struct Table(Vec<f64>);

impl Table {
    fn add<W: Workload>(&mut self)
    where
        Plain: Codec<W>,
        Derived: Codec<W>,
    {
        self.add_with::<W>(|bench| bench, &["encode", "decode"]);
    }

    fn add_with<W: Workload>(&mut self, more: fn(Bench<W>) -> Bench<W>, operations: &[&str])
    where
        Plain: Codec<W>,
        Derived: Codec<W>,
    {
        if !is_wanted(W::NAME) {
            return;
        }
        let bench =
            Bench::new::<Plain>("plain").add::<Derived>("miaonet").check_validation::<Derived>();
        let times = more(bench).cases.run(100);
        for pair in operations.chunks(2) {
            let suffix = if pair.len() == 1 { format!(", {}", pair[0]) } else { String::new() };
            print!("| {}{suffix} |", W::NAME);
            for operation in pair {
                let (ours, plain) =
                    (times.best(operation, &["miaonet"]), times.best(operation, &["plain"]));
                print!(" {ours:.1} | {plain:.1} | {:.2}× |", plain / ours);
                self.0.push(plain / ours);
            }
            println!("{}", if pair.len() == 1 { " | | |" } else { "" });
        }
    }
}

pub fn run() {
    println!("| ns a message | encode | by hand | speed | decode | by hand | speed |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let mut table = Table::default();
    for add in [structure::add, text::add, numbers::add, miaonet::add, blockoffensive::add] {
        add(&mut table);
    }
    let least = table.0.iter().copied().fold(f64::INFINITY, f64::min);
    println!("\nGeometric mean {:.2}×, least {least:.2}×.", geometric_mean(&table.0));
}
