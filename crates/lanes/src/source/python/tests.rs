use fastrand::Rng;

use crate::source::{Kind, Outline};

/// Tokens are set apart by spaces, so that a test can replace each.
const SAMPLE: &str = "\
import os . path as paths
from money . tax import rate , table as rates
LIMIT = 100
NAMES = [ 'a' , 'b' ]
PRICES = { 'a' : 1.5 , 'b' : - 2 }
@ register ( 'cart' , eager = True )
class Cart ( Base ) :
    size = ( 1 , 2 )
    def total ( self , extra = 0 , * rest , ** named ) :
        for item in self . items [ 1 : 3 ] :
            if item < LIMIT and not extra :
                continue
            elif item is None :
                break
            else :
                extra += rate ( item , 2 ) * 3
        return [ each + 1 for each in rest if each ]
async def load ( name ) :
    global LIMIT
    try :
        with open ( name ) as file :
            await file . read ( )
    except OSError as error :
        raise Missing ( name ) from error
    finally :
        del name
    while LIMIT > 0 :
        assert LIMIT , 'none'
        yield lambda x : x or False
";

fn outline(source: &str) -> Outline {
    Outline::of("shop/cart.py", source.as_bytes())
}

fn is_parsed(source: &str) -> bool {
    outline(source).statements.iter().all(|each| each.kind != Kind::Unparsed)
}

/// Each statement's place in the tree, and its hashes.
#[track_caller]
fn hashes(source: &str) -> Vec<(Option<u32>, u64, u32, u32)> {
    assert!(is_parsed(source), "{source}");
    let statements = outline(source).statements;
    statements.iter().map(|it| (it.parent, it.hash, it.docs, it.annotations)).collect()
}

/// The sample's line with other spaces, quotes and comments, and line breaks inside brackets.
fn restyled(line: &str, indent: &str, random: &mut Rng) -> String {
    let mut text = indent.repeat((line.len() - line.trim_start().len()) / 4);
    let (next_line, mut depth) = (format!("\n{text}{indent}"), 0);
    for token in line.split_whitespace() {
        depth += i32::from("([{".contains(token)) - i32::from(")]}".contains(token));
        text += &token.replace('\'', ["'", "\"", "'''"][random.usize(..3)]);
        let gaps = [" ", "   ", &next_line, &format!("  # why{next_line}")];
        text += gaps[random.usize(..if depth > 0 { 4 } else { 2 })];
    }
    text + ["\n", "# note\n", "\n\n", "\n# note\n"][random.usize(..4)]
}

#[test]
fn comments_layout_and_quotes_change_no_hash() {
    let (random, expected) = (&mut Rng::with_seed(1), hashes(SAMPLE));
    for _ in 0..100 {
        let indent = ["  ", "    ", "\t"][random.usize(..3)];
        let source: String = SAMPLE.lines().map(|line| restyled(line, indent, random)).collect();
        let source = source.replace('\n', ["\n", "\r\n"][random.usize(..2)]);
        assert_eq!(hashes(&source), expected, "{source}");
    }
}

#[test]
fn spare_commas_and_brackets_change_no_hash() {
    for (plain, spare) in [
        ("f(a, b=1)", "f(a, b=1,)"),
        ("x = [1, 2]", "x = [1, 2,]"),
        ("x = (1, 2)", "x = (1, 2,)"),
        ("x = {1, 2}", "x = {1, 2,}"),
        ("x = {1: 2}", "x = {1: 2,}"),
        ("def f(a, b=1): pass", "def f(a, b=1,): pass"),
        ("class A(B): pass", "class A(B,): pass"),
        ("from a import b, c", "from a import (b, c,)"),
        ("x = a + b", "x = (a + b)"),
    ] {
        assert_eq!(hashes(plain), hashes(spare), "{spare}");
    }
}

#[test]
fn commas_brackets_and_spaces_that_mean_something_change_a_hash() {
    for (one, other) in [
        ("x = (1)", "x = (1,)"),
        ("x = 1", "x = 1,"),
        ("x = a[1]", "x = a[1,]"),
        ("(a) = b", "(a,) = b"),
        ("x = [1, 2]", "x = (1, 2)"),
        ("x = ['a', 'b']", "x = ['a' 'b']"),
        ("x = (a + b) * c", "x = a + b * c"),
        ("x = 'a b'", "x = 'a  b'"),
        ("x = 'a'", "x = b'a'"),
        ("x = '\\n'", "x = r'\\n'"),
        ("x = f'{a=}'", "x = f'{a = }'"),
        ("x = 'a # b'", "x = 'a # c'"),
        ("x: int = 1", "x: str = 1"),
        ("def f():\n    'one'", "def f():\n    'two'"),
        ("if a:\n    b()\n    c()", "if a:\n    b()\nc()"),
    ] {
        assert_ne!(hashes(one), hashes(other), "{other}");
    }
}

#[test]
fn replacing_or_removing_any_token_changes_a_hash() {
    let (expected, mut tried) = (hashes(SAMPLE), 0);
    for token in SAMPLE.split_whitespace() {
        let start = token.as_ptr() as usize - SAMPLE.as_ptr() as usize;
        let others = ["", "other", "7", "'other'", "%", "//=", "or", "pass", "return"];
        for other in others.into_iter().filter(|other| *other != token) {
            let source = [&SAMPLE[..start], other, &SAMPLE[start + token.len()..]].concat();
            if is_parsed(&source) {
                assert_ne!(hashes(&source), expected, "{token} -> {other}\n{source}");
                tried += 1;
            }
        }
    }
    assert!(tried > 200, "{tried}");
}

#[test]
fn mangled_source_gives_a_sound_outline() {
    let random = &mut Rng::with_seed(2);
    let pieces = ["", "", "\n", "\t", "\\\n", "(", ")", ":", "'", "@", "*", ".", "=", "é", "\0"];
    let mut parsed = 0;
    for _ in 0..1000 {
        let mut source = SAMPLE.as_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..source.len() - 8);
            source.splice(at..at + random.usize(..8), pieces[random.usize(..pieces.len())].bytes());
        }
        let outline = Outline::of("shop/cart.py", &source);
        for (at, statement) in outline.indexed() {
            assert!(at < statement.end && statement.end as usize <= outline.statements.len());
            assert!(statement.parent.is_none_or(|parent| parent < at));
        }
        parsed += usize::from(outline.at(0).kind != Kind::Unparsed);
    }
    assert!((1..1000).contains(&parsed), "{parsed}");
}

#[test]
fn a_file_with_wrong_indentation_is_unparsed() {
    let wrong = [
        " a = 1\n",
        "a = 1\n  b = 2\n",
        "def f():\n    a = 1\n      b = 2\n",
        "def f():\n    a = 1\n  b = 2\n",
        "def f():\na = 1\n",
        "def f():\n    # nothing\n",
        "if a:\n    b = 1\n  else:\n    b = 2\n",
        "try:\n    a = 1\n  except E:\n    pass\n",
        "class A:\n    @wrap\n      def f(): pass\n",
        "if a:\n        b = 1\n\tc = 2\n",
    ];
    let accepted = Vec::from_iter(wrong.into_iter().filter(|source| is_parsed(source)));
    assert_eq!(accepted, [""; 0]);
}
