//! What the networked subcommands need from the operating system.

use std::io::{self, BufRead, Read};

/// Longer than any text that a packet can hold.
pub const MAX_LINE: u64 = 64 << 10;
pub const LONG_LINE: &str = "Skipped a line of over 64 KiB.";

/// Asks to be allowed as many sockets as the system will give, and says if that is under `wanted`.
pub fn allow_sockets(wanted: usize) -> Result<(), String> {
    const OTHER_FILES: u64 = 32;
    match rlimit::increase_nofile_limit(u64::MAX) {
        Ok(limit) if limit < wanted as u64 + OTHER_FILES => Err(format!(
            "only {limit} files can be open, too few for {wanted} players: raise the limit (ulimit -n)"
        )),
        _ => Ok(()),
    }
}

/// Has timers tick each millisecond until the program exits, as they do everywhere but on Windows.
/// At its 15.6 ms, the rest after a write would last two or three times as long as it should.
pub fn sharpen_timers() {
    #[cfg(windows)]
    #[allow(unsafe_code, reason = "no library wraps this call")]
    // SAFETY: it takes a number, and has no preconditions.
    unsafe {
        windows_sys::Win32::Media::timeBeginPeriod(1);
    }
}

/// The lines of standard input, without their endings. One that cannot be used comes as an error.
pub fn stdin_lines() -> impl Iterator<Item = Result<String, &'static str>> {
    let mut stdin = io::stdin().lock();
    std::iter::from_fn(move || read_line(&mut stdin).ok()?)
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<Result<String, &'static str>>> {
    let mut line = Vec::new();
    if input.take(MAX_LINE).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.len() as u64 == MAX_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some(Err(LONG_LINE)));
    }
    let line = str::from_utf8(&line).map_err(|_| "Skipped a line that is not UTF-8.");
    Ok(Some(
        line.map(|line| line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).into()),
    ))
}
