use miaonet::client::Client;
use miaonet::server::Config;
use tokio::process::Command;

use crate::program::{PROGRAM, Served, run};

#[test]
fn every_way_of_writing_an_address_is_taken() {
    let cases = [
        ("127.0.0.1", "127.0.0.1:7"),
        (" 127.0.0.1:1 ", "127.0.0.1:1"),
        ("localhost", "127.0.0.1:7"),
        ("LocalHost:21473", "127.0.0.1:21473"),
        ("::1", "[::1]:7"),
        ("[::1]", "[::1]:7"),
        ("[::1]:1", "[::1]:1"),
        ("[::]", "[::]:7"),
        ("[fe80::1%1]:1", "[fe80::1%1]:1"),
        ("fe80::1%1", "[fe80::1%1]:7"),
    ];
    for (text, address) in cases {
        assert_eq!(miaonet::resolve(text, 7).expect(text)[0], address.parse().unwrap());
    }
}

#[test]
fn a_mistaken_address_is_told_its_cause() {
    let cases = [
        ("21473", "the address needs a host, as in 127.0.0.1:21473"),
        (":9473", "the address needs a host, as in 127.0.0.1:9473"),
        ("", "the address needs a host, as in 127.0.0.1:7"),
        ("localhost:", "the port \"\" is not from 0 to 65535"),
        ("[::1]:70000", "the port \"70000\" is not from 0 to 65535"),
        ("http://localhost:1", "write HOST or HOST:PORT, without http://"),
    ];
    for (text, message) in cases {
        assert_eq!(miaonet::resolve(text, 7).unwrap_err().to_string(), message);
    }
}

#[test]
fn the_file_takes_names_and_each_key_has_its_own_port() {
    let config: Config = "listen = \"localhost\"\nmetrics = \"[::1]\"".parse().unwrap();
    assert_eq!(config.listen.to_string(), "127.0.0.1:21473");
    assert_eq!(config.metrics.unwrap().to_string(), "[::1]:9473");
}

#[tokio::test]
async fn every_flag_takes_a_name() {
    let args = ["serve", "--listen", "localhost:0", "--metrics", "localhost:0"];
    let served = Served::as_given(Command::new(PROGRAM).args(args)).await;
    assert!(served.metrics.unwrap().ip().is_loopback());
    Client::connect(served.address, "a").await.unwrap();
    let address = format!("localhost:{}", served.address.port());
    assert!(run(&["chat", &address, "--name", "b"], b"").await.status.success());
    assert!(
        run(&["bots", &address, "--players", "1", "--seconds", "1"], b"").await.status.success()
    );
}
