//! What the server counts. Nothing is recorded unless a `metrics` recorder is installed first.

use std::fmt::Debug;

use metrics::{Counter, Gauge, counter, describe_counter, describe_gauge, gauge};
use miaonet_runtime::Refusal;
use miaonet_schema::protocols::miaonet::KickReason;

use super::rules::Departure;

const LEAVES: &str = "miaonet_leaves_total";
const KICKS: &str = "miaonet_kicks_total";
const REFUSALS: &str = "miaonet_refusals_total";

/// The reason for a refusal that the accept loop does not make.
#[derive(Debug)]
struct NoHandshake;

pub(super) struct Metrics {
    pub players: Gauge,
    pub joins: Counter,
    pub denials: Counter,
    pub packets: Counter,
    pub frames_relayed: Counter,
    pub frames_skipped: Counter,
    pub frames_surplus: Counter,
}

impl Metrics {
    pub fn register() -> Self {
        let described = |name: &'static str, about: &'static str| {
            describe_counter!(name, about);
            counter!(name)
        };
        describe_gauge!("miaonet_players", "Players online");
        register_reasons();
        Self {
            players: gauge!("miaonet_players"),
            joins: described("miaonet_joins_total", "Handshakes accepted"),
            denials: described("miaonet_denials_total", "Handshakes denied"),
            packets: described("miaonet_packets_received_total", "Packets from players"),
            frames_relayed: described("miaonet_frames_relayed_total", "Frames queued for a viewer"),
            frames_skipped: described(
                "miaonet_frames_skipped_total",
                "Frames a slow reader missed",
            ),
            frames_surplus: described("miaonet_frames_surplus_total", "Frames sent over the rate"),
        }
    }

    pub fn left(&self, why: Departure) {
        by_reason(LEAVES, why).increment(1);
    }

    pub fn kicked(&self, why: KickReason) {
        by_reason(KICKS, why).increment(1);
    }
}

/// Starts each at zero. A series that began at one would hide its first event from `rate()`.
fn register_reasons() {
    use Departure::{Inactive, Interrupted};
    use KickReason::{Flooding, InvalidPacket, InvalidPacketWithState, ServerClosing, TooSlow};

    let register = |name, about: &'static str, reasons: &[&dyn Debug]| {
        describe_counter!(name, about);
        reasons.iter().for_each(|why| by_reason(name, why).increment(0));
    };
    let leaves: [&dyn Debug; _] = [&Departure::Manually, &Inactive, &Interrupted];
    let kicks: [&dyn Debug; _] = [
        &KickReason::Manually,
        &InvalidPacket,
        &InvalidPacketWithState,
        &TooSlow,
        &Flooding,
        &ServerClosing,
    ];
    let refusals: [&dyn Debug; _] = [&Refusal::Full, &Refusal::AddressFull, &NoHandshake];
    register(LEAVES, "Players who left, by reason", &leaves);
    register(KICKS, "Players who were kicked, by reason", &kicks);
    register(REFUSALS, "Connections closed before a join, by reason", &refusals);
}

fn by_reason(name: &'static str, why: impl Debug) -> Counter {
    counter!(name, "reason" => format!("{why:?}"))
}

pub(super) fn refused(why: Refusal) {
    by_reason(REFUSALS, why).increment(1);
}

pub(super) fn handshake_failed() {
    by_reason(REFUSALS, NoHandshake).increment(1);
}
