//! Five workloads: the derive beside deku, binrw, and hand-written code at three levels of effort.

mod binrw;
mod chart;
mod deku;
#[cfg(target_arch = "x86_64")]
mod limit;
mod mirror;
pub mod plain;
mod tuned;
pub mod workloads;

use self::binrw::Binrw;
use self::deku::Deku;
use crate::harness::{Bench, Derived, Times, Workload, geometric_mean, is_wanted};
use compact_str::CompactString;
use miaonet_schema::Decode;
use workloads::{Chat, Frame, Mesh, Roster, Varints};

const PEERS: &[&str] = &["deku", "binrw"];
const BY_HAND: &[&str] = &["plain", "tuned", "limit"];

/// Every contender on a workload. Each peer gets the better of its two routes for I/O.
macro_rules! bench {
    ($workload:ty) => {{
        let bench = Bench::<$workload>::new::<plain::Plain>("plain")
            .add::<Deku<true>>("deku")
            .add::<Deku<false>>("deku")
            .add::<Binrw<true>>("binrw")
            .add::<Binrw<false>>("binrw")
            .add::<tuned::Tuned>("tuned")
            .check_validation::<tuned::Tuned>()
            .add::<Derived>("miaonet")
            .check_validation::<Derived>();
        #[cfg(target_arch = "x86_64")]
        let bench = bench.add::<limit::Limit>("limit").check_validation::<limit::Limit>();
        bench
    }};
}

/// The same, and decoding into other kinds of string.
macro_rules! bench_strings {
    ($workload:ident, $by_hand:path) => {{
        let bench = bench!($workload)
            .add_decoder("borrowed", "miaonet", $workload::<&str>::decode)
            .add_decoder("borrowed", "tuned", |input| $by_hand(input, tuned::borrowed))
            .add_decoder("compact", "miaonet", $workload::<CompactString>::decode);
        #[cfg(target_arch = "x86_64")]
        let bench = bench
            .add_decoder("borrowed", "limit", |input| $by_hand(input, limit::borrowed))
            .add_decoder("compact", "limit", |input| $by_hand(input, limit::compact));
        bench
    }};
}

#[derive(Default)]
struct Table {
    over_peers: Vec<(String, f64)>,
    of_by_hand: Vec<f64>,
}

impl Table {
    fn add<W: Workload>(&mut self, bench: impl FnOnce() -> Bench<W>) {
        if !is_wanted(W::NAME) {
            return;
        }
        let times = bench().cases.run(200);
        for operation in ["encode", "decode"] {
            let (over_peers, of_by_hand) = row(W::NAME, operation, operation, &times);
            self.over_peers.push((format!("{} {operation}", W::NAME), over_peers));
            self.of_by_hand.push(of_by_hand);
        }
        for strings in ["borrowed", "compact"]
            .into_iter()
            .filter(|op| times.best(op, &["miaonet"]).is_finite())
        {
            row(W::NAME, strings, "decode", &times);
        }
    }
}

/// Prints a row, and returns its ratios. The peers have only `peer_operation` to offer.
fn row(workload: &str, operation: &str, peer_operation: &str, times: &Times) -> (f64, f64) {
    let ours = times.best(operation, &["miaonet"]);
    let ratios = (times.best(peer_operation, PEERS) / ours, ours / times.best(operation, BY_HAND));
    print!("| {workload} {operation} | {ours:.1} |");
    let peers = PEERS.iter().map(|peer| times.best(peer_operation, &[peer]));
    for time in peers.chain(BY_HAND.iter().map(|name| times.best(operation, &[name]))) {
        if time.is_finite() { print!(" {time:.1} |") } else { print!(" |") }
    }
    println!(" {:.2}× | {:.2} |", ratios.0, ratios.1);
    ratios
}

pub fn run() {
    println!(
        "| ns a message | miaonet | deku | binrw | plain | tuned | limit | speed over the faster peer | time over the best by hand |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    let mut table = Table::default();
    table.add(|| bench!(Frame));
    table.add(|| bench_strings!(Chat, tuned::chat));
    table.add(|| bench_strings!(Roster, tuned::roster));
    table.add(|| {
        let bench = bench!(Mesh);
        #[cfg(target_arch = "x86_64")]
        let bench = bench.add::<limit::Avx2>("limit");
        bench
    });
    table.add(|| bench!(Varints));
    if let Some(path) = std::env::var_os("CHART") {
        std::fs::write(path, chart::svg(&table.over_peers)).expect("CHART");
    }
    let over_peers: Vec<_> = table.over_peers.iter().map(|cell| cell.1).collect();
    let (over_peers, of_by_hand) = (geometric_mean(&over_peers), geometric_mean(&table.of_by_hand));
    println!(
        "| **geometric mean of encode and decode** | | | | | | | **{over_peers:.2}×** | **{of_by_hand:.2}** |"
    );
}
