//! `decode --capture` on both versions of MiaoNet.

use std::io::{BufRead, BufReader, Write};

use serde_json::Value;

use crate::pcap::{RAW, Sender, header, pcap, record};
use crate::program::{finish, output, refusal, run, start};
use crate::vectors::{MAGIC, MIAONET_V05};

const LEFT: &[u8] = b"\x04\0\x03\0\x07\0\0\0";

fn connection(port: u16) -> [Sender; 2] {
    Sender::pair(&format!("[::1]:{port}"), "[::2]:21473", 7)
}

fn session() -> Vec<Vec<u8>> {
    let [mut client, mut server] = connection(50_000);
    let hello = hex::decode(format!("{MAGIC}0b000000010000000000000000")).unwrap();
    vec![
        client.syn(),
        server.syn(),
        client.send(&hello),
        server.send(&[b"\x01\0\0", LEFT].concat()),
    ]
}

#[test]
fn a_session_is_read_from_its_handshake_on() {
    let file = pcap(&session());
    let json = output("decode -p miaonet --json --capture -", &file);
    let lines: Vec<_> = json.lines().collect();
    assert!(lines[0].starts_with(r#"{"packet":"HandshakeData","id":null,"value":{"version":"#));
    assert!(lines[1].starts_with(r#"{"packet":"HandshakeAck","#));
    assert_eq!(
        lines[2..],
        [
            r#"{"packet":"PlayerLeft","id":3,"value":{"player_id":7},"time":1700000000.003000000,"from":"[::2]:21473","to":"[::1]:50000"}"#
        ]
    );
    assert!(
        output("decode -p miaonet --except HandshakeData,handshakeack --capture -", &file).starts_with(
            "2023-11-14T22:13:20.003000Z [::2]:21473 > [::1]:50000\nMiaoPacket::PlayerLeft, 8 bytes\n"
        )
    );
}

#[test]
fn a_fault_is_told_on_standard_error_and_fails_the_program_at_the_end() {
    let [mut other, _] = connection(50_001);
    let packets =
        [vec![other.syn(), other.send(b"GET / HTTP/1.1\r\n\x1b[2J Host: a\r\n\r\n")], session()]
            .concat();
    let (out, error) = run("decode -p miaonet --json --capture -", pcap(&packets));
    assert_eq!(out.lines().count(), 3);
    assert!(
        error.starts_with("error: packet 2, [::1]:50001 > [::2]:21473: message 1, from byte 0 "),
        "{error}"
    );
    assert!(error.ends_with("error: the capture has 1 fault\n"), "{error}");
}

#[test]
fn a_capture_that_is_taken_for_hex_or_for_a_stream_is_named() {
    for flags in ["", " --binary"] {
        let error = refusal(&format!("decode -p miaonet{flags}"), pcap(&session()));
        assert_eq!(error, "this is a capture: pass `--capture`");
    }
}

#[test]
fn a_pipe_is_printed_as_it_comes() {
    let mut child = start("decode -p miaonet --json --capture -", &[]);
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let stdin = child.stdin.as_mut().unwrap();
    stdin.write_all(&header(RAW)).unwrap();
    for (index, packet) in session().iter().enumerate() {
        stdin.write_all(&record(index, packet)).unwrap();
        if index >= 2 {
            assert!(lines.next().unwrap().unwrap().contains("Handshake"));
        }
    }
    assert_eq!(finish(child, b"").1, "");
}

#[test]
fn each_direction_of_each_connection_of_miaonet_v05_has_its_own_string_pool() {
    let vectors = MIAONET_V05.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let vectors: Vec<_> = vectors.filter(|vector| vector["session"] == "client").collect();
    let (mut packets, mut clients) = (Vec::new(), Vec::new());
    for [mut client, mut server] in [50_000, 50_001].map(connection) {
        let hello = hex::decode(format!("{MAGIC}000005000000")).unwrap();
        packets.extend([client.syn(), server.syn(), client.send(&hello), server.send(b"\x01")]);
        packets.extend([client.send(b"\x06\0\0\0\0\0\0\0"), server.send(b"\x03\0\0\0\0")]);
        clients.push(client);
    }
    for vector in &vectors {
        let frame = hex::decode(vector["frame"].as_str().unwrap()).unwrap();
        packets.extend(clients.iter_mut().map(|client| client.send(&frame)));
    }
    let json = output("decode -p miaonet-0.5 --json --capture -", pcap(&packets));
    let lines: Vec<Value> = json.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let opening = ["VersionCheck", "VersionReply", "HandshakeData", "HandshakeAck"];
    assert!(lines[..4].iter().map(|line| &line["packet"]).eq(opening.iter()));
    let expected = vectors.iter().flat_map(|vector| [&vector["value"]; 2]);
    assert!(lines[8..].iter().map(|line| &line["value"]).eq(expected));

    let explained = output("decode -p miaonet-0.5 --capture -", pcap(&packets));
    assert!(explained.contains("mod_idle") && !explained.contains("\nerror"));
}

#[test]
fn json_without_the_login_has_no_token_wherever_the_capture_starts_or_is_damaged() {
    const TOKEN: &[u8] = b"secret-token";
    let login = [b"\x12\0\x01\0\x0c\0", TOKEN, b"\0\0"].concat();
    let ack = [b"\x11\0\0\x01\x0c\0", TOKEN, b"\0"].concat();
    let hello = hex::decode(format!("{MAGIC}000005000000")).unwrap();
    let session = |port, login: &[u8]| {
        let [mut client, mut server] = connection(port);
        let opening = [client.syn(), server.syn(), client.send(&hello), server.send(b"\x01")];
        [&opening[..], &[client.send(login), server.send(&ack)]].concat()
    };
    let shows_token = |flags: &str, packets: &[Vec<u8>]| {
        let (out, error) =
            run(&format!("decode -p miaonet-0.5 --capture - --json{flags}"), pcap(packets));
        let printed = out + &error;
        printed.contains("secret") || printed.replace(' ', "").contains(&hex::encode(&TOKEN[..6]))
    };
    assert!(shows_token("", &session(50_000, &login)));

    let mut packets = Vec::new();
    for (start, port) in (0..6).zip(50_000..) {
        packets.extend_from_slice(&session(port, &login)[start..]);
    }
    for (at, port) in (0..login.len()).zip(51_000..) {
        let mut damaged = login.clone();
        damaged[at] ^= 0x10;
        packets.extend(session(port, &damaged));
    }
    assert!(!shows_token(" --except HandshakeData,HandshakeAck", &packets));
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_file_shows_progress_on_a_terminal_and_nowhere_else() {
    use std::fs::File;
    use std::io::Read;
    use std::process::{Command, Stdio};

    use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, pcap(&[session(), vec![vec![0; 60_000]; 20]].concat())).unwrap();
    let args = format!("decode -p miaonet --capture {}", file.path().display());
    output(&args, "");

    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let mut screen = File::from(openpt(flags).unwrap());
    unlockpt(&screen).unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_miaonet"))
        .args(args.split(' '))
        .env("TERM", "xterm")
        .stdout(Stdio::null())
        .stderr(ioctl_tiocgptpeer(&screen, flags).unwrap())
        .spawn()
        .unwrap();
    let mut shown = Vec::new();
    // A terminal that nobody holds any more ends with an error.
    screen.read_to_end(&mut shown).unwrap_err();
    assert!(child.wait().unwrap().success());
    assert!(String::from_utf8_lossy(&shown).contains(" of 1.15 MiB"));
}
