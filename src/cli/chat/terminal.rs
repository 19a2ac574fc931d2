//! Lines in and lines out: with an editor on a terminal, and plain through a pipe.

use std::future::pending;
use std::io::{self, IsTerminal, Write};
use std::thread;

use anyhow::Result;
use miaonet::Plain;
use rustyline_async::{Readline, ReadlineEvent, SharedWriter};
use tokio::sync::mpsc;

use super::words::notice;
use crate::cli::process;

pub enum Terminal {
    Editor(Box<Readline>, SharedWriter),
    Pipe(mpsc::Receiver<Result<String, &'static str>>),
}

impl Terminal {
    pub fn open() -> Result<Self> {
        if io::stdin().is_terminal() && io::stdout().is_terminal() {
            let (mut editor, output) = Readline::new("> ".into())?;
            // The server repeats what was said.
            editor.should_print_line_on(false, false);
            return Ok(Self::Editor(Box::new(editor), output));
        }
        let (lines, receiver) = mpsc::channel(1);
        // On a thread, since tokio's reader would keep the program from exiting.
        thread::spawn(move || {
            process::stdin_lines().try_for_each(|line| lines.blocking_send(line))
        });
        Ok(Self::Pipe(receiver))
    }

    /// The next line, or `None` at the end. Waits for ever unless one is `wanted`. Cancel-safe.
    pub async fn read(&mut self, wanted: bool) -> Result<Option<String>> {
        match self {
            _ if !wanted => pending().await,
            Self::Editor(editor, _) => match editor.readline().await? {
                ReadlineEvent::Line(line) => {
                    editor.add_history_entry(line.clone());
                    Ok(Some(line))
                }
                ReadlineEvent::Eof | ReadlineEvent::Interrupted => Ok(None),
            },
            Self::Pipe(lines) => match lines.recv().await.transpose() {
                Ok(line) => Ok(line),
                Err(skipped) => self.show([notice(skipped)]).map(|()| Some(String::new())),
            },
        }
    }

    /// Shows each as one line, whatever it holds.
    pub fn show(&mut self, lines: impl IntoIterator<Item = String>) -> Result<()> {
        let text: String = lines.into_iter().map(|line| format!("{}\n", Plain(line))).collect();
        match self {
            _ if text.is_empty() => {}
            Self::Editor(editor, output) => {
                // Reading prints the queue. A full one keeps the text, and an empty write retries.
                if output.write(text.as_bytes()).is_err() {
                    editor.flush()?;
                    output.write(&[]).map(drop)?;
                }
            }
            Self::Pipe(_) => io::stdout().write_all(text.as_bytes())?,
        }
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Self::Editor(editor, _) = self {
            // Prints the last lines and erases the prompt. There is nowhere to report a failure.
            let _ = editor.flush();
        }
    }
}
