//! The line being typed, and those typed before it. It does no I/O.

use std::collections::VecDeque;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

const PROMPT: &str = "> ";
const HISTORY: usize = 1000;

/// What a key asks for, besides editing.
#[derive(Debug, PartialEq)]
pub enum Action {
    Send(String),
    ClearScreen,
    /// Leave after the lines that wait.
    End,
    /// Leave at once.
    Interrupt,
}

#[derive(Default)]
pub struct Editor {
    input: Input,
    /// The latest first.
    history: VecDeque<String>,
    /// Which of those is shown, and what was being typed before.
    recalled: Option<(usize, String)>,
    /// The first byte of the line that is shown.
    scroll: usize,
}

impl Editor {
    pub fn press(&mut self, key: KeyEvent) -> Option<Action> {
        let control = key.modifiers == KeyModifiers::CONTROL;
        match (key.code, control) {
            _ if key.kind == KeyEventKind::Release => {}
            // Ctrl-J is a line feed, which is how many terminals paste the end of a line.
            (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => return Some(self.finish_line()),
            (KeyCode::Char('c'), true) => return Some(Action::Interrupt),
            (KeyCode::Char('d'), true) => return Some(Action::End),
            (KeyCode::Char('l'), true) => return Some(Action::ClearScreen),
            (KeyCode::Up, _) => self.recall(|shown| Some(shown.map_or(0, |index| index + 1))),
            (KeyCode::Down, _) => self.recall(|shown| shown?.checked_sub(1)),
            (KeyCode::Tab, _) => self.edit(Some(InputRequest::InsertChar(' '))),
            (KeyCode::Char(c), _) if c.is_control() => {}
            _ => self.edit(to_input_request(&Event::Key(key))),
        }
        None
    }

    /// What to show on a row of this many columns, and the cursor's column. A long line scrolls
    /// sideways, since terminals differ in how they wrap wide characters, and rewrap when resized.
    pub fn row(&mut self, columns: u16) -> (String, u16) {
        // The last column stays free for the cursor.
        let Some(room) = usize::from(columns).checked_sub(PROMPT.len() + 1) else {
            return (String::new(), 0);
        };
        let line = self.input.value();
        let cursor = line.char_indices().nth(self.input.cursor()).map_or(line.len(), |(at, _)| at);
        let earliest = |end| end - fitting(line[..end].graphemes(true).rev(), room);
        let wanted = line.floor_char_boundary(self.scroll).min(earliest(line.len()));
        self.scroll = wanted.clamp(earliest(cursor), cursor);
        let shown = &line[self.scroll..];
        let shown = &shown[..fitting(shown.graphemes(true), room)];
        let before_cursor: usize = line[self.scroll..cursor].graphemes(true).map(str::width).sum();
        (format!("{PROMPT}{shown}"), (PROMPT.len() + before_cursor) as u16)
    }

    fn edit(&mut self, request: Option<InputRequest>) {
        if let Some(request) = request {
            self.input.handle(request);
        }
    }

    fn finish_line(&mut self) -> Action {
        let line = self.input.value_and_reset();
        self.recalled = None;
        if !line.trim().is_empty() && self.history.front() != Some(&line) {
            self.history.push_front(line.clone());
            self.history.truncate(HISTORY);
        }
        Action::Send(line)
    }

    fn recall(&mut self, step: impl FnOnce(Option<usize>) -> Option<usize>) {
        let index = step(self.recalled.as_ref().map(|(index, _)| *index));
        if index.is_some_and(|index| index >= self.history.len()) {
            return;
        }
        let draft = self.recalled.take().map_or_else(|| self.input.value().into(), |shown| shown.1);
        self.input = Input::new(index.map_or(&draft, |index| &self.history[index]).clone());
        self.recalled = index.map(|index| (index, draft));
    }
}

/// The bytes in as many of these characters as fit in `room` columns.
fn fitting<'a>(characters: impl Iterator<Item = &'a str>, mut room: usize) -> usize {
    let mut fits = |c: &&str| room.checked_sub(c.width()).map(|left| room = left).is_some();
    characters.take_while(&mut fits).map(str::len).sum()
}

#[cfg(test)]
mod tests {
    use KeyCode::{Backspace, Down, Home, Left, Up};

    use super::*;

    /// Types as a terminal in raw mode reports it, and returns the lines that were sent.
    fn write(editor: &mut Editor, text: &str) -> Vec<Action> {
        let key = |c| match c {
            '\r' => KeyCode::Enter.into(),
            '\n' => KeyEvent::new(KeyCode::Char('j'), KeyModifiers::CONTROL),
            '\t' => KeyCode::Tab.into(),
            '\u{17}' => KeyEvent::new(KeyCode::Char('w'), KeyModifiers::CONTROL),
            c => KeyCode::Char(c).into(),
        };
        text.chars().filter_map(|c| editor.press(key(c))).collect()
    }

    fn after(editor: &mut Editor, key: KeyCode, columns: u16) -> (String, u16) {
        editor.press(key.into());
        editor.row(columns)
    }

    #[test]
    fn the_cursor_follows_chinese_text() {
        let editor = &mut Editor::default();
        write(editor, "你好 世界 bye\u{17}");
        assert_eq!(editor.row(80), ("> 你好 世界 ".into(), 12));
        assert_eq!(after(editor, Backspace, 80), ("> 你好 世界".into(), 11));
        assert_eq!(after(editor, Left, 80), ("> 你好 世界".into(), 9));
        write(editor, "e\u{301}");
        assert_eq!(editor.row(80), ("> 你好 世e\u{301}界".into(), 10));
    }

    #[test]
    fn a_long_line_scrolls_by_whole_characters() {
        let editor = &mut Editor::default();
        write(editor, "一二三四五六");
        assert_eq!(editor.row(10), ("> 四五六".into(), 8));
        assert_eq!(after(editor, Left, 10), ("> 四五六".into(), 6));
        assert_eq!(after(editor, Home, 10), ("> 一二三".into(), 2));
        assert_eq!(editor.row(80), ("> 一二三四五六".into(), 2));
    }

    #[test]
    fn the_row_fits_any_width() {
        let editor = &mut Editor::default();
        write(editor, "a喵👩‍👧e\u{301}喵喵 b");
        for columns in (0..20).cycle().take(200) {
            let (row, cursor) = after(editor, if columns == 0 { Left } else { Down }, columns);
            assert!(row.width() < columns.max(1).into() && usize::from(cursor) <= row.width());
        }
    }

    #[test]
    fn pasted_lines_stay_apart() {
        let sent = write(&mut Editor::default(), "一\n二\ra\tb\r\nrest");
        assert_eq!(sent, ["一", "二", "a b", ""].map(|line| Action::Send(line.into())));
    }

    #[test]
    fn history_keeps_the_line_being_typed() {
        let editor = &mut Editor::default();
        write(editor, "a\r\rb\rb\rc");
        let rows = [Up, Up, Up, Down, Down, Down].map(|key| after(editor, key, 80).0);
        assert_eq!(rows, ["> b", "> a", "> a", "> b", "> c", "> c"]);
    }
}
