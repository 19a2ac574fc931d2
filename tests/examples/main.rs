//! Runs each example, compiled in as a module, on loopback.

use std::sync::Mutex;

use miaonet_runtime::{CancellationToken, listen};
use tokio_postgres::error::SqlState;
use tokio_postgres::{NoTls, SimpleQueryMessage};

/// Each line that an example printed, with its module.
static PRINTED: Mutex<Vec<(&str, String)>> = Mutex::new(Vec::new());

/// Stands in for the standard macro in the modules below.
macro_rules! println {
    ($($argument:tt)*) => {{
        let line = format!($($argument)*);
        crate::PRINTED.lock().unwrap().push((module_path!(), line));
    }};
}

#[expect(dead_code, reason = "`main` takes a fixed port and standard input")]
#[path = "../../examples/chat.rs"]
mod chat;
#[path = "../../examples/context.rs"]
mod context;
#[expect(dead_code, reason = "`main` takes its address from the command line")]
#[path = "../../examples/minecraft/main.rs"]
mod minecraft;
#[path = "../../examples/modbus.rs"]
mod modbus;
#[expect(dead_code, reason = "`main` takes its ports from the command line")]
#[path = "../../examples/polyglot/main.rs"]
mod polyglot;
#[expect(dead_code, reason = "`main` takes its address from the command line")]
#[path = "../../examples/postgres.rs"]
mod postgres;
#[path = "../../examples/quickstart.rs"]
mod quickstart;
#[path = "../../examples/requests.rs"]
mod requests;
#[expect(dead_code, reason = "`main` takes its input from the command line")]
#[path = "../../examples/serial.rs"]
mod serial;
#[path = "../../examples/snapshot.rs"]
mod snapshot;
mod streams;
#[path = "../../examples/tls.rs"]
mod tls;
#[path = "../../examples/udp.rs"]
mod udp;

fn printed_by(example: &str) -> Vec<String> {
    let printed = PRINTED.lock().unwrap();
    printed.iter().filter(|(module, _)| module.ends_with(example)).map(|(_, l)| l.clone()).collect()
}

#[test]
fn quickstart_prints_what_arrived() {
    quickstart::main().unwrap();
    let expected = [
        r#"server got #1 Join(Join { name: "Madeline" })"#,
        r#"client got #3 Welcome(Welcome { players: ["Theo", "Madeline"] })"#,
        "server got #2 Move(Move { position: (1.5, -2.0), dashing: true, direction: Some(3) })",
    ];
    assert_eq!(printed_by("quickstart"), expected);
}

#[test]
fn a_context_sends_a_string_once_and_a_field_from_its_version_on() {
    context::main().unwrap();
    let expected = [
        r#"v1, 17 bytes: Entered { map: "Forsaken City", deaths: None }"#,
        r#"v1, 12 bytes: Entered { map: "Old Site", deaths: None }"#,
        r#"v1, 4 bytes: Entered { map: "Forsaken City", deaths: None }"#,
        r#"v2, 19 bytes: Entered { map: "Forsaken City", deaths: Some(7) }"#,
        r#"v2, 14 bytes: Entered { map: "Old Site", deaths: Some(7) }"#,
        r#"v2, 6 bytes: Entered { map: "Forsaken City", deaths: Some(7) }"#,
    ];
    assert_eq!(printed_by("context"), expected);
}

#[test]
fn modbus_reads_coils_and_registers_and_gets_an_exception() {
    modbus::main().unwrap();
    let expected = [
        "Ok(Coils([true, false, true, false, false, false, false, false]))",
        "Ok(Registers([10, 258]))",
        "Err(IllegalAddress)",
    ];
    assert_eq!(printed_by("modbus"), expected);
}

#[test]
fn requests_get_their_own_answers() {
    requests::main().unwrap();
    let expected = [
        r#"meanwhile: Notice("squaring 12")"#,
        r#"meanwhile: Notice("squaring 3")"#,
        "3² = 9, 12² = 144",
    ];
    assert_eq!(printed_by("requests"), expected);
}

#[test]
fn a_snapshot_rounds_positions_and_wraps_angles() {
    snapshot::main().unwrap();
    let expected =
        ["20 bytes", "#1 is at (12.5, -3.296875), facing 270°", "#700 is at (0, 100), facing 45°"];
    assert_eq!(printed_by("snapshot")[..3], expected);
}

#[test]
fn tls_carries_a_packet_each_way_and_ends_cleanly() {
    tls::main().unwrap();
    assert_eq!(printed_by("tls"), [r#"over TLS: Secret("yrrebwarts")"#]);
}

#[test]
fn udp_goes_on_after_a_bad_datagram() {
    udp::main().unwrap();
    let expected = [
        r#"Reading { sensor: 1, indoors: true, note: "warm" }"#,
        "skipped: malformed packet: Reading.indoors at byte 2: a bool must be 0 or 1, not 7",
        r#"Reading { sensor: 3, indoors: false, note: "snow" }"#,
    ];
    assert_eq!(printed_by("udp"), expected);
}

#[tokio::test]
async fn chat_relays_to_everyone_and_says_goodbye() {
    use chat::{Event, Say};

    let listener = listen(([127, 0, 0, 1], 0).into()).unwrap();
    let address = listener.local_addr().unwrap();
    let stop = CancellationToken::new();
    let room = tokio::spawn(chat::host(listener, stop.clone().cancelled_owned()));

    let (mut theo, _) = chat::join(address, "Theo").await.unwrap();
    assert_eq!(theo.recv().await.unwrap(), Some(Event::Joined("Theo".into())));
    let (mut granny, to_room) = chat::join(address, "Granny").await.unwrap();
    to_room.send(&Say("heh".into())).unwrap();
    for member in [&mut theo, &mut granny] {
        assert_eq!(member.recv().await.unwrap(), Some(Event::Joined("Granny".into())));
        let said = Event::Said { name: "Granny".into(), text: "heh".into() };
        assert_eq!(member.recv().await.unwrap(), Some(said));
    }
    granny.close().await.unwrap();
    assert_eq!(theo.recv().await.unwrap(), Some(Event::Left("Granny".into())));

    stop.cancel();
    assert_eq!(theo.recv().await.unwrap(), Some(Event::Closing));
    assert_eq!(theo.recv().await.unwrap(), None);
    drop(theo);
    room.await.unwrap();
}

/// The clients in other languages are in `conformance`.
#[tokio::test]
async fn polyglot_keeps_one_board_for_tcp_and_websocket() {
    use miaonet_runtime::{Connection, websocket};
    use polyglot::protocol::{Entry, Reply, Request};

    let [tcp, web] = [(); 2].map(|()| listen(([127, 0, 0, 1], 0).into()).unwrap());
    let (address, url) = (tcp.local_addr().unwrap(), format!("ws://{}", web.local_addr().unwrap()));
    tokio::spawn(polyglot::serve(tcp, web, CancellationToken::new()));
    let entry = |name: &str, score| Entry { name: name.into(), score };

    let mut native = Connection::<Reply, Request>::connect(address).await.unwrap();
    let mut rank = async |entry| {
        native.send(&Request::Submit(entry)).await.unwrap();
        let Some(Reply::Ranked { rank }) = native.recv().await.unwrap() else { panic!("no rank") };
        rank
    };
    for place in 1..=100 {
        assert_eq!(rank(entry(&place.to_string(), 1000 - u32::from(place))).await, Some(place));
    }
    assert_eq!(rank(entry("last", 900)).await, None);
    assert_eq!(rank(entry("Theo", 5000)).await, Some(1));
    assert_eq!(rank(entry("Theo", 0)).await, Some(1));

    let mut page = websocket::connect::<Reply, Request>(&url).await.unwrap();
    page.send(&Request::Top { count: 2 }).await.unwrap();
    let entries = vec![entry("Theo", 5000), entry("1", 999)];
    assert_eq!(page.recv().await.unwrap(), Some(Reply::Board { entries }));
}

#[tokio::test]
async fn postgres_answers_a_real_client() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    let listener = listen(([127, 0, 0, 1], 0).into()).unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(postgres::serve(listener, std::future::pending::<()>()));

    // With no TLS connector, tokio-postgres does not ask for SSL by itself.
    let mut stream = tokio::net::TcpStream::connect(address).await.unwrap();
    stream.write_all(&[0, 0, 0, 8, 0x04, 0xd2, 0x16, 0x2f]).await.unwrap();
    assert_eq!(stream.read_u8().await.unwrap(), b'N');
    let mut config = tokio_postgres::Config::new();
    let (client, connection) = config.user("anyone").connect_raw(stream, NoTls).await.unwrap();
    tokio::spawn(connection);

    for query in ["SELECT 'héllo'", "", &"x".repeat(100_000)] {
        let messages = client.simple_query(query).await.unwrap();
        let [_, SimpleQueryMessage::Row(row), SimpleQueryMessage::CommandComplete(1)] = &*messages
        else {
            panic!("not one row: {messages:?}");
        };
        assert_eq!(row.get("query"), Some(query));

        let refusal = client.query("SELECT 1", &[]).await.unwrap_err();
        assert_eq!(refusal.code(), Some(&SqlState::FEATURE_NOT_SUPPORTED));
    }
}
