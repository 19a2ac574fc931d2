use miaonet::protocol::*;

use crate::sim::*;

fn line(r#type: ChatMessageType, from: PlayerId, text: &str) -> ToClient {
    ChatMessage { r#type, source_player: Some(from), content: text.into() }.into()
}

#[test]
fn chat_goes_to_the_whole_channel_with_its_sender() {
    let mut rig = Rig::new();
    let idle = rig.stock("a");
    let [sender, racer] = rig.together();
    rig.send(racer, PlayerChannelMove { channel_id: 1 });
    rig.clear();
    rig.say(sender, "");
    for id in [sender, idle] {
        assert_eq!(rig.take(id), [line(ChatMessageType::Chat, sender, "")]);
    }
    assert_eq!(rig.take(racer), []);
}

#[test]
fn chat_and_private_messages_are_capped_and_the_sender_is_told() {
    let mut rig = Rig::new();
    let [sender, other] = rig.together();
    for start in ["", "/msg p1 "] {
        rig.say(sender, &(start.to_owned() + &"x".repeat(504)));
        assert_eq!(rig.take_ids(other), [15]);
        rig.clear();
        rig.say(sender, &(start.to_owned() + &"x".repeat(505)));
        assert_eq!(rig.told(sender), ["That is too long to send: the limit is 504 bytes."]);
        assert_eq!(rig.take(other), []);
    }
}

#[test]
fn a_line_that_starts_with_a_slash_is_never_broadcast() {
    let mut rig = Rig::new();
    let [sender, other] = rig.together();
    for text in ["/", "//", "/ hello", "/mgs p1 secret", "/msg", &"/".repeat(60_000)] {
        rig.say(sender, text);
        assert_eq!((rig.told(sender).len(), rig.take(other)), (1, vec![]));
    }
}

#[test]
fn a_private_message_reaches_one_player_in_any_channel() {
    let mut rig = Rig::new();
    let lady = rig.extended("Old Lady");
    let [sender, bystander] = rig.together();
    rig.send(lady, PlayerChannelMove { channel_id: 1 });
    rig.clear();
    for text in [r#"/msg "Old Lady" a  "b""#, "/MSG\u{3000}2 a  \"b\""] {
        rig.say(sender, text);
        assert_eq!(rig.take(lady), [line(ChatMessageType::PrivateMessage, sender, r#"a  "b""#)]);
        assert_eq!(rig.told(sender), ["Sent to Old Lady (2)"]);
    }
    assert_eq!(rig.take(bystander), []);
}

#[test]
fn a_long_server_line_is_split_and_nothing_is_lost() {
    let mut rig = Rig::new();
    let [id] = rig.together();
    let text = "喵".repeat(400);
    rig.server.announce(&text);
    let lines = rig.told(id);
    assert_eq!((lines.len(), lines.concat()), (3, text));
}
