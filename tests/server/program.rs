//! The program, as an operator and a player run it.

use std::io::Write;
use std::net::SocketAddr;
use std::process::{Output, Stdio};

use miaonet::client::{Client, Event};
use miaonet::protocol::*;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, Command};

use crate::sim::*;
use crate::sockets::{next, scripted};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_miaonet");

fn spawn(command: &mut Command) -> Child {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap()
}

pub async fn run(args: &[&str], input: &[u8]) -> Output {
    let mut child = spawn(Command::new(PROGRAM).args(args));
    child.stdin.take().unwrap().write_all(input).await.unwrap();
    child.wait_with_output().await.unwrap()
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

pub struct Served {
    pub child: Child,
    pub address: SocketAddr,
    pub metrics: Option<SocketAddr>,
    log: BufReader<ChildStderr>,
}

impl Served {
    pub async fn new(args: &[&str]) -> Self {
        Self::by(Command::new(PROGRAM).arg("serve").args(args)).await
    }

    pub async fn by(serve: &mut Command) -> Self {
        Self::as_given(serve.args(["--listen", "127.0.0.1:0"])).await
    }

    pub async fn as_given(serve: &mut Command) -> Self {
        let mut child = spawn(serve);
        let log = BufReader::new(child.stderr.take().unwrap());
        let mut served = Self { child, address: (LOOPBACK, 0).into(), metrics: None, log };
        loop {
            let line = served.log_line().await;
            let after = |words| Some(line.split_once(words)?.1.trim_end().parse().unwrap());
            served.metrics = served.metrics.or(after("serving metrics on "));
            if let Some(address) = after("listening on ") {
                return Self { address, ..served };
            }
        }
    }

    pub async fn log_line(&mut self) -> String {
        let mut line = String::new();
        assert_ne!(self.log.read_line(&mut line).await.unwrap(), 0, "the log has ended");
        line
    }

    /// Types the lines, which must stop it. Returns its console's output and its log.
    pub async fn finish(mut self, lines: &str) -> (String, String) {
        if let Some(console) = &mut self.child.stdin {
            console.write_all(lines.as_bytes()).await.unwrap();
        }
        let mut log = String::new();
        self.log.read_to_string(&mut log).await.unwrap();
        let output = self.child.wait_with_output().await.unwrap();
        assert!(output.status.success(), "{log}");
        (text(&output.stdout).into(), log)
    }
}

#[tokio::test]
async fn a_players_text_stays_text_in_the_log_and_console_and_private_messages_stay_out() {
    let served = Served::new(&["--log", "debug"]).await;
    let mut client = Client::connect(served.address, "Theo").await.unwrap();
    client.move_to(at("a/\u{1b}[2J", "1\nFORGED")).unwrap();
    client.say("/msg Theo swordfish").unwrap();
    client.say("/mgs Theo swordfish").unwrap();
    client.say("hi\r\nFORGED \u{1b}[31m").unwrap();
    while !matches!(next(&mut client).await, Event::Chat(line) if line.r#type == ChatMessageType::Chat)
    {
    }
    drop(Client::connect(served.address, "\u{1b}[2J\nFORGED").await.err().unwrap());

    let closing = async move { while client.next_event().await.unwrap().is_some() {} };
    let ((console, log), ()) = tokio::join!(served.finish("\u{feff}who\r\nstop\r\n"), closing);
    assert_eq!(console, "1 online\nTheo (2) in main, at a/\\u{1b}[2J, room 1\\nFORGED\n");
    assert!(log.contains(r"hi\r\nFORGED \u{1b}[31m"), "{log}");
    assert!(
        !log.contains("\nFORGED") && !log.contains('\u{1b}') && !log.contains("swordfish"),
        "{log}"
    );
}

#[tokio::test]
async fn a_server_that_cannot_start_says_why_in_one_line() {
    let occupier = std::net::TcpListener::bind((LOOPBACK, 0)).unwrap();
    let taken = occupier.local_addr().unwrap().to_string();
    let files = [&b"[limits]\nplayer = 5\n"[..], b"\xff\xfe#\0"].map(|bytes| {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(bytes).unwrap();
        file
    });
    let [mistyped, utf16] = files.each_ref().map(|file| file.path().to_str().unwrap());
    let cases: [(&[&str], _); _] = [
        (&["--listen", &taken], format!("cannot listen on {taken}: ")),
        (
            &["--listen", "127.0.0.1:0", "--metrics", &taken],
            format!("cannot serve metrics on {taken}: "),
        ),
        (
            &["--config", mistyped],
            format!("{mistyped}: line 2 (player = 5): unknown field `player`"),
        ),
        (&["--config", utf16], format!("{utf16}: the file must be saved as UTF-8")),
        (&["--config", "absent.toml"], "absent.toml: ".into()),
        (&["--channel", "a", "--channel", "a"], "the channel name \"a\" is listed twice".into()),
    ];
    for (args, expected) in cases {
        let output = run(&[&["serve"], args].concat(), b"").await;
        let error = text(&output.stderr);
        assert!(error.starts_with(&format!("error: {expected}")), "{error}");
        assert_eq!((output.status.code(), error.lines().count()), (Some(1), 1));
    }
}

#[tokio::test]
async fn more_piped_lines_than_a_burst_all_arrive_without_a_warning() {
    let served = Served::new(&[]).await;
    let script: String = (0..40).map(|n| format!("{n}\n")).collect();
    let output =
        run(&["chat", &served.address.to_string(), "--name", "a"], script.as_bytes()).await;
    let echoes: Vec<_> = (0..40).map(|n| format!("<a (2)> {n}")).collect();
    assert_eq!(text(&output.stdout).lines().skip(1).collect::<Vec<_>>(), echoes);
    assert!(output.status.success());
}

#[tokio::test]
async fn chat_works_through_a_pipe() {
    let served = Served::new(&["--channel", "main", "--channel", "race"]).await;
    let mut other = Client::connect(served.address, "Theo").await.unwrap();
    other.move_to(at("a/b", "1")).unwrap();
    next(&mut other).await;
    let script = b"/who\r\n\xff\nhello\n\n /msg Theo psst\n/join nowhere\n/join race\n/dance\nlast";
    let output = run(&["chat", &served.address.to_string(), "--name", "玛德琳"], script).await;
    let expected = "\
        * You are 玛德琳 (3), in main. 2 online. Try /help.\n\
        * 2 online\n\
        * Theo (2) in main, at a/b, room 1\n\
        * 玛德琳 (3) in main, in the menus\n\
        * Skipped a line that is not UTF-8.\n\
        <玛德琳 (3)> hello\n\
        * Sent to Theo (2)\n\
        * There is no channel named nowhere.\n\
        * You are now in race\n\
        * There is no command /dance. Try /help.\n\
        <玛德琳 (3)> last\n";
    assert_eq!((text(&output.stdout), output.status.code()), (expected, Some(0)));
}

#[tokio::test]
async fn chat_shows_whatever_a_server_sends_as_text() {
    let (player_id, nasty) = (3, || "\u{1b}[2J\nx".to_owned());
    let location = at(&format!("/{}", nasty()), "");
    let address = scripted(vec![
        crate::client::initial(&[0], &[]).into(),
        PlayerJoined { channel_id: 0, player_info: PlayerInfo { id: player_id, name: nasty() } }
            .into(),
        PlayerMapChangedNotification {
            player_id,
            location,
            graphics_info: None,
            initial_state: None,
        }
        .into(),
        ChatMessage {
            r#type: ChatMessageType::PrivateMessage,
            source_player: Some(3),
            content: nasty(),
        }
        .into(),
        EmoteText { player_id, text: nasty() }.into(),
        Emote { player_id, emote: emote(0, &nasty()).emote }.into(),
        PlayerLeft { player_id: 9 }.into(),
    ]);
    let mut child =
        spawn(Command::new(PROGRAM).args(["chat", &address.to_string(), "--name", "a"]));
    let _still_open = child.stdin.take();
    let output = child.wait_with_output().await.unwrap();
    let shown = text(&output.stdout).replace(r"\u{1b}[2J\nx", "X");
    let expected = [
        "* X (3) joined c",
        "* X (3) is at /X, debug map",
        "[private] <X (3)> X",
        "* X (3) emotes: X",
        "* X (3) shows X",
    ];
    assert_eq!(shown.lines().skip(1).collect::<Vec<_>>(), expected);
    assert_eq!(
        text(&output.stderr),
        "error: the server broke the protocol: player 9 was not announced\n"
    );
}

#[tokio::test]
async fn bots_count_every_frame() {
    let served = Served::new(&[]).await;
    let address = served.address.to_string();
    let output = run(
        &["bots", &address, "--players", "5", "--per-map", "3", "--seconds", "1", "--json"],
        b"",
    )
    .await;
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!([&report["frames_sent"], &report["frames_received"]], [5 * 60, (3 * 2 + 2) * 60]);
    assert_eq!(report["loss"], 0.0);
    assert!(report["p50_ms"].as_f64().unwrap() <= report["max_ms"].as_f64().unwrap());
}
