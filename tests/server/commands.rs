use miaonet::protocol::CommandSegment::{Boolean, Channel, Player, Text};
use miaonet::protocol::*;

use crate::sim::*;

fn request(
    rig: &mut Rig,
    id: PlayerId,
    command: &str,
    args: &[CommandSegment],
) -> Result<Vec<CommandSegment>, String> {
    rig.send(id, CommandRequest { request_id: 77, command: command.into(), args: args.into() });
    match rig.take(id).pop() {
        Some(ToClient::CommandResponse(CommandResponse { request_id: 77, error, segments })) => {
            error.map_or(Ok(segments), Err)
        }
        other => panic!("{other:?}"),
    }
}

fn numbered(
    rig: &mut Rig,
    id: PlayerId,
    command_id: i32,
    args: &[CommandSegment],
) -> Vec<CommandSegment> {
    rig.send(id, ChatCommand { command_id, segments: args.into() });
    match rig.take(id).pop() {
        Some(ToClient::ChatCommandResponse(response)) if response.request_id == command_id => {
            response.segments
        }
        other => panic!("{other:?}"),
    }
}

fn typed(rig: &mut Rig, id: PlayerId, line: &str) -> Vec<String> {
    rig.clear();
    rig.say(id, line);
    rig.told(id)
}

#[test]
fn packets_17_and_26_share_one_table() {
    let mut rig = Rig::new();
    let [id, other] = rig.together();
    let cases = [
        ("help", vec![], miaonet::Command::help().map(Text).collect()),
        ("who", vec![], vec![Player(id), Player(other)]),
        ("channels", vec![], vec![Channel(0), Channel(1), Channel(2)]),
        ("join", vec![Text("race".into())], vec![Channel(1)]),
        ("msg", vec![Player(other), Text("hi".into())], vec![Player(other)]),
    ];
    for (number, (name, args, result)) in (0..).zip(cases) {
        assert_eq!(numbered(&mut rig, id, number, &args), result);
        assert_eq!(request(&mut rig, id, name, &args), Ok(result));
    }
}

#[test]
fn chat_commands_are_answered_in_server_lines() {
    let mut rig = Rig::new();
    let (id, _) = (rig.stock("Theo"), rig.stock("玛德琳"));
    assert_eq!(typed(&mut rig, id, "/who"), ["Online: Theo (2), 玛德琳 (3)"]);
    assert_eq!(typed(&mut rig, id, "/channels "), ["Channels: main (0), race (1), quiet (2)"]);
    assert_eq!(
        typed(&mut rig, id, "/help")[4..],
        ["/join CHANNEL: move to another channel", "/msg PLAYER TEXT: send a private message"]
    );
}

#[test]
fn join_takes_a_name_or_an_id_and_only_from_an_extended_client() {
    let mut rig = Rig::new();
    let (extended, stock) = (rig.extended("a"), rig.stock("b"));
    for (line, channel) in [("/join race", 1), ("/join 2", 2), ("/join nowhere", 2)] {
        rig.say(extended, line);
        assert_eq!(rig.server.player(extended).unwrap().channel, channel);
    }
    assert_eq!(typed(&mut rig, stock, "/join race"), ["Your client cannot change channel."]);
    assert_eq!(numbered(&mut rig, stock, 3, &[Channel(1)])[0], Boolean(false));
    assert_eq!(rig.server.player(stock).unwrap().channel, 0);
}

#[test]
fn digits_always_mean_an_id_and_an_ambiguous_name_lists_the_ids() {
    let mut rig = Rig::new();
    let [id, ..] = ["Theo", "Theo", "2", "77", "99999999999"].map(|name| rig.stock(name));
    assert_eq!(
        typed(&mut rig, id, "/msg Theo hi"),
        ["Several players are named Theo. Use an ID: [2, 3]."]
    );
    assert_eq!(typed(&mut rig, id, "/msg 77 hi"), ["There is no player with ID 77."]);
    assert_eq!(typed(&mut rig, id, "/msg 99999999999 hi"), ["Usage: /msg PLAYER TEXT"]);
    assert_eq!(typed(&mut rig, 3, "/msg 2 hi"), ["Sent to Theo (2)"]);
}

#[test]
fn a_bad_command_gets_an_error_and_no_kick() {
    let mut rig = Rig::new();
    let [id] = rig.together();
    let cases = [
        ("dance", vec![], "There is no command /dance. Try /help."),
        ("who", vec![Boolean(true)], "Usage: /who"),
        ("join", vec![], "Usage: /join CHANNEL"),
        ("join", vec![Player(1)], "Usage: /join CHANNEL"),
        ("join", vec![Channel(9)], "There is no channel with ID 9."),
        ("msg", vec![Player(id), Boolean(true)], "Usage: /msg PLAYER TEXT"),
    ];
    for (name, args, error) in cases {
        assert_eq!(request(&mut rig, id, name, &args), Err(error.into()));
    }
    assert_eq!(
        numbered(&mut rig, id, -1, &[]),
        [Boolean(false), Text("There is no command -1.".into())]
    );
}

#[test]
fn long_answers_fit_their_packets() {
    let mut rig = Rig::new();
    let ids: Vec<_> = (0..150).map(|_| rig.extended("Madeline")).collect();
    let id = ids[0];
    let everyone = typed(&mut rig, id, "/who").join(" ");
    assert!(ids.iter().all(|id| everyone.contains(&format!("Madeline ({id})"))));

    for mut listed in [request(&mut rig, id, "who", &[]).unwrap(), numbered(&mut rig, id, 1, &[])] {
        assert_eq!(listed.pop(), Some(Text(format!("and {} more", 150 - listed.len()))));
    }
    let args = [Text("Madeline".into()), Text("hi".into())];
    assert!(request(&mut rig, id, "msg", &args).unwrap_err().starts_with("Several players"));
    assert_eq!(numbered(&mut rig, id, 4, &args)[0], Boolean(false));
}
