use super::cases;
use crate::minecraft::*;

#[test]
fn cases_hold() {
    for case in cases(include_str!("../../data/minecraft.jsonl"), 25, &["data"]) {
        match &*case.message {
            "Handshake" => case.holds_in::<HandshakingToServer>(),
            "StatusRequest" | "PingRequest" => case.holds_in::<StatusToServer>(),
            "StatusResponse" => case.holds_in::<StatusToClient>(),
            "LoginStart" | "LoginPluginResponse" => case.holds_in::<LoginToServer>(),
            "LoginSuccess" | "SetCompression" => case.holds_in::<LoginToClient>(),
            "Interact" | "SetPlayerPosition" => case.holds_in::<PlayToServer>(),
            _ => case.holds_in::<PlayToClient>(),
        }
    }
}
