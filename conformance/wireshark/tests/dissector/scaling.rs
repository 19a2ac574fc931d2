//! Work grows with the input, and no faster. It is counted in Lua's instructions.

use super::*;

/// A second plugin. After each frame it adds the thousands of instructions that have run so far.
const METER: &str = r#"
local meter, work, thousands = Proto("meter", "Meter"), ProtoField.uint32("meter.work", "Work"), 0
meter.fields = { work }
function meter.init()
    debug.sethook(function() thousands = thousands + 1 end, "", 1000)
end
function meter.dissector(_, _, tree)
    tree:add(work, thousands)
end
register_postdissector(meter)
"#;

/// Four times the input must take less than five times the work, up to the last frame that has `field`.
fn is_linear(plugin: &Plugin, field: &str, size: usize, capture: impl Fn(usize) -> Capture) {
    std::fs::write(plugin.folder().join("meter.lua"), METER).unwrap();
    let [small, large] = [size, 4 * size].map(|size| {
        let work = plugin.column(&capture(size), "meter.work", &["-2", "-Y", field]).unwrap();
        work.last().expect("a message is shown").parse::<u32>().unwrap()
    });
    assert!(small > 100 && large < 5 * small, "{small} and then {large}");
}

#[test]
fn a_long_connection_with_a_growing_context_is_linear() {
    is_linear(&states::game(), "chat.walk.distance", 1000, |count| {
        segments([&b"HI\0\x01"[..]].into_iter().chain(vec![&b"\x02\x05\0"[..]; count]))
    });
}

#[test]
fn a_long_frame_in_small_segments_is_linear() {
    #[derive(Packet)]
    #[packet(format = Big, frame(len = u32))]
    struct Framed(Vec<bool>);

    is_linear(&chat::<Framed>(), "chat.framed.value", 2000, |count| {
        segments(Framed(vec![true; count]).to_bytes().unwrap().chunks(4))
    });
}

#[test]
fn a_long_message_with_no_frame_in_small_segments_is_linear() {
    #[derive(Packet)]
    #[packet(format = Big)]
    struct Unframed(Vec<bool>);

    // It is shown a little late, so empty ones follow it.
    is_linear(&chat::<Unframed>(), "chat.unframed.value", 2000, |count| {
        let message = Unframed(vec![true; count]).to_bytes().unwrap();
        segments([message, vec![0; count / 16]].concat().chunks(4))
    });
}
