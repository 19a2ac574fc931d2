//! A terminal in raw mode, with the editor on its last row.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::thread;
use std::time::Duration;

use crossterm::cursor::{MoveTo, MoveToColumn};
use crossterm::event::{self, Event};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{execute, queue};
use tokio::sync::mpsc;

use super::editor::{Action, Editor};
use crate::cli::{process, signal};

/// How long a paused terminal may keep the program from obeying a signal.
const ERASING_PATIENCE: Duration = Duration::from_millis(100);

pub struct Screen {
    editor: Editor,
    events: mpsc::Receiver<io::Result<Event>>,
    /// The lines that were entered and are yet to be taken. `None` is the end.
    entered: VecDeque<Option<String>>,
}

impl Screen {
    pub fn open() -> io::Result<Self> {
        let stop_request = signal::stop_request()?;
        tokio::spawn(async { exit(128 + stop_request.await).await });
        terminal::enable_raw_mode()?;
        let (sender, events) = mpsc::channel(1024);
        thread::spawn(move || while sender.blocking_send(event::read()).is_ok() {});
        Ok(Self { editor: Editor::default(), events, entered: VecDeque::new() })
    }

    /// Edits until a line is `wanted` and there is one. `None` at the end. Cancel-safe.
    pub async fn read(&mut self, wanted: bool) -> io::Result<Option<String>> {
        loop {
            if let Some(line) = self.entered.pop_front_if(|_| wanted) {
                return Ok(line);
            }
            let Some(event) = self.events.recv().await else { return Ok(None) };
            match event?.as_key_event().and_then(|key| self.editor.press(key)) {
                None => {}
                Some(Action::Send(line)) if line.len() as u64 >= process::MAX_LINE => {
                    self.show(&format!("{}\n", super::words::notice(process::LONG_LINE)))?;
                }
                Some(Action::Send(line)) => self.entered.push_back(Some(line)),
                Some(Action::ClearScreen) => {
                    queue!(io::stdout(), Clear(ClearType::All), MoveTo(0, 0))?;
                }
                Some(Action::End) => self.entered.push_back(None),
                Some(Action::Interrupt) => return Ok(None),
            }
            // A paste is drawn once.
            if self.events.is_empty() {
                self.show("")?;
            }
        }
    }

    /// Prints whole lines above the editor.
    pub fn show(&mut self, lines: &str) -> io::Result<()> {
        // Some terminals, such as a serial line, say that they have no columns.
        let columns = terminal::window_size().map(|size| size.columns);
        let columns = columns.or_else(|_| terminal::size().map(|(columns, _)| columns));
        let (row, cursor) = self.editor.row(columns.ok().filter(|&n| n > 0).unwrap_or(80));
        let mut out = io::stdout().lock();
        erase_row(&mut out)?;
        execute!(out, Print(lines.replace('\n', "\r\n")), Print(row), MoveToColumn(cursor))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // There is nowhere to report a failure.
        let _ = terminal::disable_raw_mode();
        let _ = erase_editor();
    }
}

fn erase_row(out: &mut impl Write) -> io::Result<()> {
    queue!(out, MoveToColumn(0), Clear(ClearType::FromCursorDown))
}

fn erase_editor() -> io::Result<()> {
    erase_row(&mut io::stdout())?;
    io::stdout().flush()
}

/// Gives the terminal back and exits, even if the chat is stuck in writing to it.
async fn exit(status: i32) {
    let _ = terminal::disable_raw_mode();
    let _ = tokio::time::timeout(ERASING_PATIENCE, tokio::task::spawn_blocking(erase_editor)).await;
    std::process::exit(status);
}
