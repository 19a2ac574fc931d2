//! Source text, with its indentation.

#[derive(Debug)]
pub struct Code {
    text: String,
    depth: usize,
    indent: &'static str,
}

impl Code {
    pub fn new(indent: &'static str) -> Self {
        Self { text: String::new(), depth: 0, indent }
    }

    /// Adds each line of `text`.
    pub fn line(&mut self, text: impl AsRef<str>) {
        for line in text.as_ref().lines() {
            if !line.is_empty() {
                self.text.extend(std::iter::repeat_n(self.indent, self.depth));
            }
            self.text.extend([line, "\n"]);
        }
    }

    /// Adds an empty line, unless one is there or a block has just begun.
    pub fn gap(&mut self) {
        if !(self.text.is_empty() || self.text.ends_with("\n\n") || self.text.ends_with("{\n")) {
            self.text.push('\n');
        }
    }

    /// Adds `text`, and indents what follows.
    pub fn open(&mut self, text: impl AsRef<str>) {
        self.line(text);
        self.depth += 1;
    }

    /// Ends that indentation, and adds `text`.
    pub fn close(&mut self, text: impl AsRef<str>) {
        self.depth -= 1;
        self.line(text);
    }

    /// Adds `head`, then `items` between commas, then `tail`: on one line if that is short, and
    /// otherwise with a line for each item.
    pub fn list(&mut self, head: &str, items: &[String], tail: &str) {
        const WIDTH: usize = 120;

        let joined = format!("{head}{}{tail}", items.join(", "));
        if self.depth * self.indent.len() + joined.len() <= WIDTH || items.len() < 2 {
            return self.line(joined);
        }
        self.open(head.trim_end());
        self.line(items.join(",\n"));
        self.close(tail.trim_start());
    }

    pub fn finish(self) -> String {
        self.text
    }
}
