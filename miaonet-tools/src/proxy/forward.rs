//! Moves the bytes. Nothing here decodes or prints, so neither can hold it up.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use miaonet_codegen::session::Way;

use super::tap::{Tap, Watch};

/// Each takes two threads.
const MAX_CONNECTIONS: usize = 1024;

const CHUNK: usize = 32 << 10;

/// A failure to accept, as when there are no more files, tends to repeat.
const PAUSE: Duration = Duration::from_millis(100);

pub(super) fn accept(listener: &TcpListener, server: &Arc<[SocketAddr]>, tap: &Tap) {
    for id in 0.. {
        let accepted = listener.accept().and_then(|(client, address)| {
            // Each open connection holds a reference to the addresses, so that counts them.
            if Arc::strong_count(server) > MAX_CONNECTIONS {
                tap.fail(format!("{address} is refused: {MAX_CONNECTIONS} connections are open"));
                return Ok(());
            }
            let (server, tap) = (server.clone(), tap.clone());
            let serve = move || {
                if let Err(error) = serve(id, (&client, address), &server, &tap) {
                    tap.fail(format!("cannot join {address} to {}: {error}", server[0]));
                }
            };
            thread::Builder::new().spawn(serve).map(drop)
        });
        if let Err(error) = accepted {
            tap.fail(format!("cannot accept a connection: {error}"));
            thread::sleep(PAUSE);
        }
    }
}

fn serve(
    id: u64,
    (client, address): (&TcpStream, SocketAddr),
    server: &[SocketAddr],
    tap: &Tap,
) -> io::Result<()> {
    let server = &TcpStream::connect(server)?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let watch = &tap.watch(id, address, server.peer_addr()?);
    thread::scope(|scope| {
        let back = move || copy(server, client, Way::ToClient, watch);
        thread::Builder::new().spawn_scoped(scope, back)?;
        copy(client, server, Way::ToServer, watch);
        Ok(())
    })
}

fn copy(mut from: &TcpStream, mut to: &TcpStream, way: Way, watch: &Watch<'_>) {
    let (mut chunk, mut missed) = (vec![0; CHUNK], 0);
    let how = loop {
        let len = match from.read(&mut chunk) {
            Ok(0) => break Shutdown::Write,
            Ok(len) => len,
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            // The sender is gone, so the other direction need not wait for more to send it.
            Err(_) => break Shutdown::Both,
        };
        // Before it is sent, so that no answer is printed ahead of it.
        watch.show(way, &chunk[..len], &mut missed);
        if to.write_all(&chunk[..len]).is_err() {
            break Shutdown::Write;
        }
    };
    watch.close(way, missed);
    // It fails only if the connection is gone already.
    let _ = to.shutdown(how);
}
