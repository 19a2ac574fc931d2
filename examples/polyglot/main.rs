//! A scoreboard, with clients in C#, Java and TypeScript. The README beside this file runs them.
//!
//! `serve [TCP_PORT WEBSOCKET_PORT]` hosts it until Ctrl-C. Any other command is one of the tools'.

pub(crate) mod protocol;

use miaonet_runtime::{
    Acceptor, CancellationToken, Connection, Error, Incoming, listen, websocket,
};
use protocol::{Entry, Reply, Request};
use std::cmp::Reverse;
use std::net::Ipv4Addr;
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use tokio::net::TcpListener;

const PORTS: [u16; 2] = [7000, 7001];
const BOARD_SIZE: usize = 100;

/// From the best to the worst.
#[derive(Clone, Default)]
struct Board(Arc<Mutex<Vec<Entry>>>);

impl Board {
    fn answer(&self, request: Request) -> Reply {
        let mut entries = self.0.lock().unwrap();
        match request {
            Request::Top { count } => {
                Reply::Board { entries: entries.iter().take(count.into()).cloned().collect() }
            }
            Request::Submit(new) => {
                match entries.iter_mut().find(|entry| entry.name == new.name) {
                    Some(entry) => entry.score = entry.score.max(new.score),
                    None => entries.push(new.clone()),
                }
                entries.sort_by_key(|entry| Reverse(entry.score));
                entries.truncate(BOARD_SIZE);
                let place = entries.iter().position(|entry| entry.name == new.name);
                Reply::Ranked { rank: place.map(|index| index as u8 + 1) }
            }
        }
    }

    async fn over_tcp(self, incoming: Incoming) -> Result<(), Error> {
        let mut peer: Connection<Request, Reply> =
            incoming.handshake(async |stream| Ok(Connection::new(stream))).await?;
        while let Some(request) = peer.recv().await? {
            peer.send(&self.answer(request)).await?;
        }
        Ok(())
    }

    async fn over_websocket(self, incoming: Incoming) -> Result<(), Error> {
        let mut peer: websocket::Connection<Request, Reply> =
            incoming.handshake(websocket::accept).await?;
        while let Some(request) = peer.recv().await? {
            peer.send(&self.answer(request)).await?;
        }
        Ok(())
    }
}

pub(crate) async fn serve(tcp: TcpListener, web: TcpListener, stop: CancellationToken) {
    let board = Board::default();
    tokio::join!(
        Acceptor::new(tcp).run(stop.cancelled(), |incoming| board.clone().over_tcp(incoming)),
        Acceptor::new(web).run(stop.cancelled(), |incoming| board.clone().over_websocket(incoming)),
    );
}

#[tokio::main]
async fn serve_until_interrupted(ports: [u16; 2]) -> Result<(), Error> {
    let [tcp, web] = ports.map(|port| listen((Ipv4Addr::LOCALHOST, port).into()));
    let (tcp, web, stop) = (tcp?, web?, CancellationToken::new());
    println!("tcp {}\nwebsocket {}", tcp.local_addr()?, web.local_addr()?);
    let server = tokio::spawn(serve(tcp, web, stop.clone()));
    tokio::signal::ctrl_c().await?;
    stop.cancel();
    server.await.expect("the server does not panic");
    Ok(())
}

fn main() -> anyhow::Result<ExitCode> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["serve"] => serve_until_interrupted(PORTS)?,
        ["serve", tcp, web] => serve_until_interrupted([tcp.parse()?, web.parse()?])?,
        _ => {
            return Ok(miaonet_tools::Protocol::new("scores")
                .to_server::<Request>()
                .to_client::<Reply>()
                .tcp_port(PORTS[0])
                .main());
        }
    }
    Ok(ExitCode::SUCCESS)
}
