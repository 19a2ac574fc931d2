//! How much fits in a packet that the game can receive. Every figure is measured from the packets'
//! own declarations, and a test keeps the constants true.

use std::iter::Peekable;

use miaonet_schema::prelude::*;
use miaonet_schema::protocols::miaonet::*;

use super::Caps;

/// The longest frame that is ever sent, with its header.
pub(super) const MAX_FRAME: usize = HEADER_LEN + MAX_STOCK_PAYLOAD;

/// What is left of a chat line with a sender.
pub(super) const MAX_TEXT: usize = MAX_STOCK_PAYLOAD - 8;

/// What is left of a map change with graphics and a state.
pub(super) const MAX_SID_AND_ROOM: usize = MAX_STOCK_PAYLOAD - 44;

/// Leaves half of the first packet for the channels.
pub(super) const MAX_NAME: usize = MAX_STOCK_PAYLOAD / 2;

/// The bytes that `value` takes. What cannot be encoded fits nowhere.
pub(super) fn len(value: &impl Encode) -> usize {
    value.encoded_len().unwrap_or(MAX_FRAME)
}

/// The bytes that can still be added to `packet`.
pub(super) fn room_in(packet: &impl Encode) -> usize {
    MAX_STOCK_PAYLOAD.saturating_sub(len(packet))
}

/// Takes from the front of `items` as many as fit in `room` bytes.
pub(super) fn take_fitting<T: Encode>(
    items: &mut Peekable<impl Iterator<Item = T>>,
    mut room: usize,
) -> Vec<T> {
    let mut fits = |item: &T| room.checked_sub(len(item)).map(|left| room = left).is_some();
    std::iter::from_fn(|| items.next_if(&mut fits)).collect()
}

/// The most that a newcomer is sent about a full server, up to entering a map that all are on.
pub(super) fn roster(limits: &Caps) -> usize {
    let joined = PlayerJoined { channel_id: 0, player_info: longest_named(limits) };
    let moved = MAX_STOCK_PAYLOAD - MAX_SID_AND_ROOM + limits.sid_bytes + limits.room_bytes;
    MAX_FRAME * 2 + limits.players * (len(&joined) + moved + 3 * HEADER_LEN)
}

/// The backlog that a reader of 500 kB/s stays within, while senders are paced.
pub(super) fn backlog(limits: &Caps) -> usize {
    /// Two crowded times (one that lets the reader's own request through, and one after it), the
    /// longest announcement, and a part of a write.
    const BURSTS: usize = 384 << 10;
    let met = MapPlayer {
        player_id: 0,
        state: PlayerState::default(),
        graphics_info: Some(PlayerGraphicsInfo::default()),
    };
    // The longest answer is `/who` or a map's players. Both lose an eighth at most to being split.
    let answer = (limits.name_bytes + " (2147483647), ".len()).max(len(&met)) * 8 / 7;
    // Leaving cannot be made to wait.
    let left = HEADER_LEN + len(&PlayerLeft { player_id: 0 });
    let skippable = limits.skip_frames_bytes;
    (roster(limits) + limits.players * (answer + left) + BURSTS).saturating_add(skippable)
}

/// By how many bytes the first packet is too long with these channels and no other player.
pub(super) fn channel_list_excess(names: &[String], limits: &Caps) -> usize {
    let (channels, players) = (Vec::new(), Vec::new());
    let bare = ClientInitial { self_player_info: longest_named(limits), channels, players };
    let each = len(&ChannelInfo { id: 0, name: String::new() });
    names.iter().map(|name| each + name.len()).sum::<usize>().saturating_sub(room_in(&bare))
}

fn longest_named(limits: &Caps) -> PlayerInfo {
    PlayerInfo { id: 0, name: "n".repeat(limits.name_bytes) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_constants_are_what_the_packets_leave() {
        let (r#type, content) = (ChatMessageType::Chat, String::new());
        assert_eq!(room_in(&ChatMessage { r#type, source_player: Some(1), content }), MAX_TEXT);
        let moved = PlayerMapChangedNotification {
            player_id: 1,
            location: PlayerLocation::default(),
            graphics_info: Some(PlayerGraphicsInfo::default()),
            initial_state: Some(PlayerState::default()),
        };
        assert_eq!(room_in(&moved), MAX_SID_AND_ROOM);
    }
}
