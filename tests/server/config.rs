use std::time::Duration;

use miaonet::server::{Caps, Config, Rate, Rates, Times};

const EXAMPLE: &str = include_str!("../../miaonet.example.toml");

fn load(toml: &str) -> Result<Config, String> {
    let checked = toml.parse().and_then(|config: Config| config.check().map(|()| config));
    checked.map_err(|error| error.to_string())
}

#[test]
fn the_example_shows_the_defaults() {
    assert_eq!(load(EXAMPLE), Ok(Config::default()));
    assert_eq!(load(""), Ok(Config::default()));
}

#[test]
fn files_of_the_first_release_keep_their_meaning() {
    let example = include_str!("configs/0.1.0-example.toml");
    assert_eq!(load(example), Ok(Config::default()));
    assert_eq!(load(&example.replace("\n#-", "\n")).unwrap().limits.backlog(), 2 << 20);
    let expected = Config {
        listen: "[::]:4000".parse().unwrap(),
        metrics: "10.0.0.1:4001".parse().ok(),
        channels: vec!["主".into(), "race".into()],
        threads: 3.try_into().ok(),
        limits: Caps {
            players: 50,
            pending_handshakes: 20,
            connections_per_address: 4,
            name_bytes: 32,
            sid_bytes: 100,
            room_bytes: 60,
            text_bytes: 200,
            skip_frames_bytes: 4096,
            backlog_bytes: Some(13932),
        },
        rates: Rates {
            frames: Rate::new(61, 62),
            frame_events: Rate::new(31, 32),
            actions: Rate::new(11, 12),
            chat: Rate::new(2, 3),
            packets: Rate::new(1001, 1002),
            joins_per_address: Rate::new(4, 5),
        },
        times: Times {
            handshake: Duration::from_millis(1500),
            flood_patience: Duration::from_secs(60),
            close: Duration::from_secs(4),
            keep_alive: Duration::from_secs(120),
            write_rest: Duration::from_micros(250),
        },
    };
    assert_eq!(load(include_str!("configs/0.1.0-every-key.toml")), Ok(expected));
}

#[test]
fn the_examples_optional_keys_work_when_uncommented() {
    let config = load(&EXAMPLE.replace("\n#-", "\n")).unwrap();
    assert!(
        config.metrics.is_some()
            && config.threads.is_some()
            && config.limits.backlog_bytes.is_some()
    );
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "channels = [\"主\", \"race\"]\n[rates]\nchat = { per_second = 1, burst = 2 }\n";
    let config = load(clean).unwrap();
    assert_eq!((&*config.channels[0], config.rates.chat), ("主", Rate::new(1, 2)));
    let forms = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', " \t\n\n\t"),
        clean.trim_end().into(),
    ];
    for saved in forms {
        assert_eq!(load(&saved).as_ref(), Ok(&config), "{saved:?}");
    }
}

#[test]
fn a_mistake_gets_one_line_that_names_it() {
    let many_channels =
        format!("channels = {:?}", (0..60).map(|n| format!("room{n}")).collect::<Vec<_>>());
    let cases = [
        (
            "\n[limits]\nplayer = 5",
            "line 3 (player = 5): unknown field `player`, expected one of `players`",
        ),
        ("Listen = \"127.0.0.1:1\"", "unknown field `Listen`"),
        ("listen = \"21473\"", "line 1 (listen = \"21473\"): the address needs a host"),
        ("limits.players = -1", "line 1 (limits.players = -1): invalid value"),
        ("limits.players = 0", "limits.players must be from 1 to 1000000, not 0"),
        ("limits.text_bytes = 505", "limits.text_bytes must be from 1 to 504, not 505"),
        ("limits.sid_bytes = 400", "limits.room_bytes must be from 1 to 68, not 128"),
        ("limits.backlog_bytes = 1000", "limits.backlog_bytes must hold a full roster"),
        ("rates.chat = { per_second = 0, burst = 1 }", "expected a nonzero u32"),
        ("times.close = 5", "expected a duration"),
        ("times.close = \"100years\"", "times.close must be from 1ms to 3600s"),
        ("channels = []", "at least one"),
        ("channels = [\"a\", \"a\"]", "\"a\" is listed twice"),
        ("channels = [\"12\"]", "would be taken for an ID"),
        ("channels = [\"a\\nb\"]", "\"a\\nb\" has a control character"),
        (&many_channels, "the channel list is 272 bytes too long"),
    ];
    for (toml, expected) in cases {
        let error = load(toml).unwrap_err();
        assert!(error.contains(expected) && !error.contains('\n'), "{error}");
    }
}
