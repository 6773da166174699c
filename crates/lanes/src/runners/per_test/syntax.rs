//! Just enough of Rust's and Go's syntax to find where each function starts and ends.

use foldhash::HashSet;

use super::catalogue::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Rust,
    Go,
}

/// A word, a literal or one mark of punctuation.
#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'t> {
    pub text: &'t str,
    offset: usize,
    pub line: u32,
}

/// A source file without its comments and spacing.
pub(super) struct Tokens<'t> {
    source: &'t str,
    pub all: Vec<Token<'t>>,
}

/// A function's definition.
#[derive(Debug, Clone)]
pub(super) struct Function {
    pub name: String,
    /// As written, with its attributes.
    pub text: String,
    pub span: Span,
}

impl<'t> Tokens<'t> {
    pub fn new(source: &'t str, language: Language) -> Self {
        let (mut all, mut offset, mut line) = (Vec::new(), 0, 1);
        while offset < source.len() {
            let rest = &source[offset..];
            let text = &rest[..rest.ceil_char_boundary(token_length(rest, language))];
            if !(text.trim_ascii().is_empty() || text.starts_with("//") || text.starts_with("/*")) {
                all.push(Token { text, offset, line });
            }
            line += text.bytes().filter(|&byte| byte == b'\n').count() as u32;
            offset += text.len();
        }
        Self { source, all }
    }

    /// The token at `index`; empty past the end.
    pub fn text(&self, index: usize) -> &'t str {
        self.all.get(index).map_or("", |token| token.text)
    }

    /// The position of the bracket that closes the one at `open`, or else of the last token.
    pub fn closing(&self, open: usize) -> usize {
        let mut depth = 0;
        let closes = |index: &usize| {
            match self.text(*index) {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            depth <= 0
        };
        (open..self.all.len()).find(closes).unwrap_or(self.all.len() - 1)
    }

    /// The function whose first token is at `first`, and whose signature is under way at `index`.
    /// Also gives the position of its last token.
    pub fn function(&self, name: &str, first: usize, mut index: usize) -> (Function, usize) {
        let last = loop {
            // Go's `struct{}` and `interface{}` are types, and no body.
            let is_type = matches!(self.text(index.wrapping_sub(1)), "struct" | "interface");
            match self.text(index) {
                "{" if !is_type => break self.closing(index),
                "(" | "[" | "{" => index = self.closing(index) + 1,
                ";" | "" => break index.min(self.all.len() - 1),
                _ => index += 1,
            }
        };
        let (start, end) = (self.all[first], self.all[last]);
        let text = self.source[start.offset..end.offset + end.text.len()].to_owned();
        (Function { name: name.to_owned(), text, span: (start.line, end.line) }, last)
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// At least 1, and perhaps past the end.
fn token_length(text: &str, language: Language) -> usize {
    let through = |from: usize, end: &str| {
        text[from..].find(end).map_or(text.len(), |found| from + found + end.len())
    };
    let run = |of: fn(u8) -> bool| text.bytes().take_while(|&byte| of(byte)).count();
    match (text.as_bytes(), language) {
        ([b'/', b'/', ..], _) => through(2, "\n"),
        ([b'/', b'*', ..], Language::Go) => through(2, "*/"),
        ([b'/', b'*', ..], Language::Rust) => nested_comment_length(text.as_bytes()),
        ([b'`', ..], Language::Go) => through(1, "`"),
        ([b'"', ..] | [b'\'', b'\\', ..], _) => quoted_length(text.as_bytes()),
        // Any other quote starts a lifetime or a label.
        ([b'\'', ..], _) if text.chars().nth(2) == Some('\'') => quoted_length(text.as_bytes()),
        ([first, ..], _) if is_word(*first) => {
            let word = run(is_word);
            let hashes = text[word..].bytes().take_while(|&byte| byte == b'#').count();
            let is_raw = language == Language::Rust && matches!(&text[..word], "r" | "br" | "cr");
            if is_raw && text[word + hashes..].starts_with('"') {
                through(word + hashes + 1, &format!("\"{}", "#".repeat(hashes)))
            } else if is_raw && hashes == 1 {
                word + 1 + text[word + 1..].bytes().take_while(|&byte| is_word(byte)).count()
            } else {
                word
            }
        }
        _ => run(|byte| byte.is_ascii_whitespace()).max(1),
    }
}

fn quoted_length(text: &[u8]) -> usize {
    let mut index = 1;
    while index < text.len() && text[index] != text[0] {
        index += if text[index] == b'\\' { 2 } else { 1 };
    }
    index + 1
}

fn nested_comment_length(text: &[u8]) -> usize {
    let (mut index, mut depth) = (2, 1);
    while index < text.len() && depth > 0 {
        let change = match &text[index..] {
            [b'/', b'*', ..] => 1,
            [b'*', b'/', ..] => -1,
            _ => 0,
        };
        depth += change;
        index += if change == 0 { 1 } else { 2 };
    }
    index
}

/// The names of the `functions` that hold one of `phrases`, or that name another which does.
pub(super) fn reaching<'f>(functions: &[&'f Function], phrases: &[&str]) -> HashSet<&'f str> {
    let mut found = HashSet::default();
    loop {
        let reaches = |function: &&&Function| {
            let mut words =
                function.text.split(|letter: char| letter.is_ascii() && !is_word(letter as u8));
            phrases.iter().any(|phrase| function.text.contains(phrase))
                || (!found.is_empty() && words.any(|word| found.contains(word)))
        };
        let more: HashSet<&str> =
            functions.iter().filter(reaches).map(|f| f.name.as_str()).collect();
        if more.len() == found.len() {
            return found;
        }
        found = more;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(source: &str, language: Language) -> Vec<&str> {
        Tokens::new(source, language).all.iter().map(|token| token.text).collect()
    }

    #[test]
    fn braces_in_literals_and_comments_are_no_tokens() {
        let rust = r###"'{' '\'' 'é' &'a r#"}"}"# "\"}" /* /* } */ } */ r#fn // }"###;
        let expected = ["'{'", r"'\''", "'é'", "&", "'", "a", r##"r#"}"}"#"##, r#""\"}""#, "r#fn"];
        assert_eq!(words(rust, Language::Rust), expected);
        assert_eq!(words("`}\\` /* /* */ x", Language::Go), ["`}\\`", "x"]);
    }

    #[test]
    fn a_phrase_is_reached_through_helpers() {
        let function = |name: &str, text: &str| Function {
            name: name.into(),
            text: text.into(),
            span: (1, 1),
        };
        let all = [("a", "b()"), ("b", "c()"), ("c", "spawn()"), ("d", "cc()")];
        let all = all.map(|(name, text)| function(name, text));
        let found = reaching(&all.each_ref(), &["spawn"]);
        assert_eq!(found, HashSet::from_iter(["a", "b", "c"]));
    }
}
