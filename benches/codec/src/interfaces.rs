//! Each call that users make, on one shape of data at three sizes, to show that time is linear.

use crate::harness::{Cases, Workload, is_wanted};
use crate::peers::workloads::{Mesh, Roster, Varints};
use crate::rng::Rng;
use miaonet_schema::Trace;
use miaonet_schema::prelude::*;
use std::hint::black_box;

const CALLS: &[&str] = &[
    "encode",
    "encode, new Vec",
    "to_bytes",
    "encoded_len",
    "decode",
    "decode, last byte cut",
    "explain",
];

/// Regions with varint lengths, each inside the last.
#[derive(Packet)]
#[packet(max_depth = 1000)]
struct Nest(Vec<u8>, #[packet(len = varint)] Vec<Nest>);

fn row<T: Encode + for<'de> Decode<'de> + 'static>(name: &str, size: usize, value: T) {
    let value = &*Box::leak(Box::new(value));
    let bytes = &*value.to_bytes().unwrap().leak();
    let (mut cases, mut out) = (Cases::default(), Vec::new());
    let mut add =
        |index: usize, pass: Box<dyn FnMut()>| cases.add(CALLS[index], "", bytes.len(), pass);
    add(
        0,
        Box::new(move || {
            out.clear();
            black_box(value).encode(black_box(&mut out)).unwrap();
        }),
    );
    add(1, Box::new(move || black_box(value).encode(black_box(&mut Vec::new())).unwrap()));
    add(2, Box::new(move || drop(black_box(black_box(value).to_bytes()))));
    add(3, Box::new(move || drop(black_box(black_box(value).encoded_len()))));
    add(4, Box::new(move || drop(black_box(T::decode(black_box(bytes))))));
    add(5, Box::new(move || drop(black_box(T::decode(black_box(&bytes[..bytes.len() - 1]))))));
    add(6, Box::new(move || drop(black_box(Trace::of::<T, ()>(bytes, &mut ())))));
    let times = cases.run(10);
    print!("| {name} × {size} | {} |", bytes.len());
    CALLS.iter().for_each(|call| print!(" {:.3} |", times.best(call, &[""])));
    println!();
}

fn rows<T: Encode + for<'de> Decode<'de> + 'static>(
    name: &str,
    sizes: [usize; 3],
    make: impl Fn(usize) -> T,
) {
    sizes.into_iter().filter(|_| is_wanted(name)).for_each(|size| row(name, size, make(size)));
}

fn repeated<T: Clone>(items: &[T], count: usize) -> Vec<T> {
    items.iter().cycle().take(count).cloned().collect()
}

pub fn run() {
    println!("| ns a byte | bytes | {} |", CALLS.join(" | "));
    println!("|---|--:|{}", "--:|".repeat(CALLS.len()));
    let rng = &mut Rng::new(99);
    let (roster, mesh, varints) =
        (Roster::generate(rng), Mesh::generate(rng), Varints::generate(rng));
    rows("players", [1, 1000, 10_000], |count| Roster {
        players: repeated(&roster.players, count),
        ..roster.clone()
    });
    rows("triangles", [1, 1000, 10_000], |count| Mesh {
        triangles: repeated(&mesh.triangles, count),
    });
    rows("varints", [10, 10_000, 100_000], |count| Varints {
        values: repeated(&varints.values, count),
    });
    rows("nested", [1, 100, 1000], |depth| {
        (1..depth).fold(Nest(vec![7; 200], Vec::new()), |inner, _| Nest(vec![7; 200], vec![inner]))
    });
}
