//! The ways in which the system asks a program to stop.

use std::io;

/// Waits for SIGINT, SIGTERM or SIGHUP, and gives its number. They are caught from this call on.
#[cfg(unix)]
pub fn stop_request() -> io::Result<impl Future<Output = i32>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut kinds = vec![SignalKind::interrupt(), SignalKind::terminate()];
    kinds.extend((!hangup_is_ignored()).then(SignalKind::hangup));
    let signals = kinds.into_iter().map(|kind| Ok((kind.as_raw_value(), signal(kind)?)));
    let mut signals = signals.collect::<io::Result<Vec<_>>>()?;
    Ok(std::future::poll_fn(move |cx| {
        let caught = signals
            .iter_mut()
            .find_map(|(number, signal)| signal.poll_recv(cx).is_ready().then_some(*number));
        caught.map_or(std::task::Poll::Pending, std::task::Poll::Ready)
    }))
}

/// Whether the program runs under `nohup`, which catching SIGHUP would undo. Safe Rust cannot ask,
/// but a child inherits the setting, and so survives its own hang-up only if it is ignored.
#[cfg(unix)]
fn hangup_is_ignored() -> bool {
    let child = std::process::Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).output();
    child.is_ok_and(|child| child.status.success())
}

/// Waits for Ctrl-C, Ctrl-Break, the console's closing or a shutdown, and gives the number of
/// SIGINT. They are caught from this call on.
#[cfg(windows)]
pub fn stop_request() -> io::Result<impl Future<Output = i32>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};

    let (mut interrupt, mut broken) = (ctrl_c()?, ctrl_break()?);
    let (mut closed, mut shutdown) = (ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = broken.recv() => {}
            _ = closed.recv() => {}
            _ = shutdown.recv() => {}
        }
        // With nobody listening, another such event would end the process before its goodbyes.
        std::mem::forget((interrupt, broken, closed, shutdown));
        2
    })
}
