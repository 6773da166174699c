//! Source text with places that can be written in several ways. An edit picks another way.

use std::collections::BTreeSet;

use fastrand::Rng;

/// What differs between the ways to write a place.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Kind {
    Base,
    Comment,
    Constant,
    Data,
    Default,
    Handler,
    Import,
    Literal,
    Operator,
    Override,
    Registration,
    Statement,
    TableEntry,
}

#[derive(Clone)]
enum Piece {
    Text(String),
    /// The first of `ways` is in use.
    Place {
        kind: Kind,
        ways: Vec<String>,
    },
}

impl Piece {
    fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Place { ways, .. } => &ways[0],
        }
    }

    fn kind(&self) -> Option<Kind> {
        match self {
            Self::Text(_) => None,
            Self::Place { kind, .. } => Some(*kind),
        }
    }
}

#[derive(Clone, Default)]
pub struct Program {
    files: Vec<(String, Vec<Piece>)>,
}

impl Program {
    /// Starts the file to which text and places are added.
    pub fn start(&mut self, name: impl Into<String>) {
        self.files.push((name.into(), Vec::new()));
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.push(Piece::Text(text.into()));
    }

    /// Adds a place, written in one of `ways`.
    pub fn place(&mut self, kind: Kind, ways: impl IntoIterator<Item = String>, random: &mut Rng) {
        let mut ways = Vec::from_iter(BTreeSet::from_iter(ways));
        random.shuffle(&mut ways);
        match &ways[..] {
            [only] => self.text(only),
            _ => self.push(Piece::Place { kind, ways }),
        }
    }

    fn push(&mut self, piece: Piece) {
        self.files.last_mut().unwrap().1.push(piece);
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, String)> {
        self.files.iter().map(|(name, pieces)| (&**name, pieces.iter().map(Piece::text).collect()))
    }

    /// Rewrites one place, and says how. A kind with few places is as likely as one with many.
    pub fn edit(&mut self, random: &mut Rng) -> String {
        let mut places = Vec::new();
        for (file, (_, pieces)) in self.files.iter().enumerate() {
            let kinds = pieces.iter().map(Piece::kind).enumerate();
            places.extend(kinds.filter_map(|(at, kind)| Some((kind?, file, at))));
        }
        let kind = random.choice(BTreeSet::from_iter(places.iter().map(|place| place.0))).unwrap();
        places.retain(|place| place.0 == kind);
        let (_, file, at) = random.choice(places).unwrap();

        let (name, pieces) = &mut self.files[file];
        let line = 1 + pieces[..at].iter().flat_map(|piece| piece.text().matches('\n')).count();
        let Piece::Place { ways, .. } = &mut pieces[at] else { unreachable!() };
        let other = random.usize(1..ways.len());
        ways.swap(0, other);
        format!("{name}:{line}: {kind:?} {:?} becomes {:?}", ways[other], ways[0])
    }
}
