//! `miaonet chat` on a pseudo-terminal.

#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::{Read, Write};

use miaonet::client::{Client, Event};
use rustix::process::Signal;
use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use rustix::termios::{Action, LocalModes, Winsize, tcflow, tcgetattr, tcsetwinsize};
use tokio::process::{Child, Command};

use crate::program::{PROGRAM, Served};
use crate::sockets::next;
use crate::stopping::signal;

struct Session {
    chat: Child,
    keyboard: File,
    terminal: File,
    listener: Client,
    _served: Served,
}

impl Session {
    async fn new() -> Self {
        let served = Served::new(&[]).await;
        let listener = Client::connect(served.address, "listener").await.unwrap();
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let mut keyboard = File::from(openpt(flags).unwrap());
        unlockpt(&keyboard).unwrap();
        let terminal = File::from(ioctl_tiocgptpeer(&keyboard, flags).unwrap());
        // In a session of its own, so that this is its terminal, and not the one that runs the tests.
        let chat = Command::new("setsid")
            .args(["--ctty", PROGRAM, "chat", &served.address.to_string(), "--name", "a"])
            .stdin(terminal.try_clone().unwrap())
            .stdout(terminal.try_clone().unwrap())
            .kill_on_drop(true)
            .spawn();
        let mut screen = Vec::new();
        while !screen.ends_with(b"\n> ") {
            screen.push(0);
            keyboard.read_exact(screen.last_chunk_mut::<1>().unwrap()).unwrap();
        }
        let mut unread = keyboard.try_clone().unwrap();
        std::thread::spawn(move || std::io::copy(&mut unread, &mut std::io::sink()));
        Self { chat: chat.unwrap(), keyboard, terminal, listener, _served: served }
    }

    fn write(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    async fn heard(&mut self) -> String {
        loop {
            match next(&mut self.listener).await {
                Event::Chat(line) => return line.content,
                Event::Joined(_) => {}
                other => panic!("{other:?}"),
            }
        }
    }

    fn is_raw(&self) -> bool {
        !tcgetattr(&self.terminal).unwrap().local_modes.contains(LocalModes::ICANON)
    }
}

#[tokio::test]
async fn pasted_lines_all_arrive_apart_and_in_order() {
    let mut session = Session::new().await;
    let lines: Vec<_> = (0..20).map(|n| format!("{n}{}", "喵".repeat(100))).collect();
    for (line, end) in lines.iter().zip(["\n", "\r", "\r\n"].iter().cycle()) {
        session.write(&format!("{line}{end}"));
    }
    session.write("\u{4}");
    for line in lines {
        assert_eq!(session.heard().await, line);
    }
    assert!(session.chat.wait().await.unwrap().success() && !session.is_raw());
}

#[tokio::test]
async fn any_width_will_do() {
    let mut session = Session::new().await;
    for ws_col in [80, 0, 1, 3, 4, u16::MAX] {
        let size = Winsize { ws_row: 24, ws_col, ws_xpixel: 0, ws_ypixel: 0 };
        tcsetwinsize(&session.terminal, size).unwrap();
        session.write("你好 再\u{17}界\u{1b}[D世\r");
        assert_eq!(session.heard().await, "你好 世界");
    }
}

#[tokio::test]
async fn a_signal_gives_the_terminal_back_even_if_it_is_paused() {
    for (kind, flow) in
        [(Signal::TERM, Action::OOn), (Signal::TERM, Action::OOff), (Signal::INT, Action::OOn)]
    {
        let mut session = Session::new().await;
        assert!(session.is_raw());
        tcflow(&session.terminal, flow).unwrap();
        session.write("half a line");
        session.listener.say("hi").unwrap();
        session.heard().await;
        signal(&session.chat, kind);
        assert_eq!(session.chat.wait().await.unwrap().code(), Some(128 + kind.as_raw()));
        assert!(!session.is_raw());
    }
}
