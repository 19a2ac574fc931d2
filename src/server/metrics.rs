//! What the server counts. Nothing is recorded unless a `metrics` recorder is installed first.

use metrics::{Counter, Gauge, counter, describe_counter, describe_gauge, gauge};
use miaonet_runtime::Refusal;
use miaonet_schema::protocols::miaonet::KickReason;

use super::rules::Departure;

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
        describe_counter!("miaonet_leaves_total", "Players who left, by reason");
        describe_counter!("miaonet_kicks_total", "Players who were kicked, by reason");
        describe_counter!("miaonet_refusals_total", "Connections closed before a join, by reason");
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
        counter!("miaonet_leaves_total", "reason" => format!("{why:?}")).increment(1);
    }

    pub fn kicked(&self, why: KickReason) {
        counter!("miaonet_kicks_total", "reason" => format!("{why:?}")).increment(1);
    }
}

pub(super) fn refused(why: Refusal) {
    counter!("miaonet_refusals_total", "reason" => format!("{why:?}")).increment(1);
}

pub(super) fn handshake_failed() {
    counter!("miaonet_refusals_total", "reason" => "NoHandshake").increment(1);
}
