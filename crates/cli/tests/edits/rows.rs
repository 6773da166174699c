//! The kinds of edit, in no language's terms. Every runner answers for every row.

pub struct Row {
    pub name: &'static str,
    pub edit: &'static str,
    /// It changes a test's own inputs, so a lane must notice it without a recording.
    pub own_inputs: bool,
}

const fn row(name: &'static str, edit: &'static str) -> Row {
    Row { name, edit, own_inputs: false }
}

const fn own(name: &'static str, edit: &'static str) -> Row {
    Row { name, edit, own_inputs: true }
}

pub fn named(name: &str) -> Option<&'static Row> {
    ROWS.iter().find(|row| row.name == name)
}

pub const ROWS: &[Row] = &[
    // Plain edits.
    row("changed statement", "A statement in one branch changes"),
    row("inserted statement", "One branch gains a statement"),
    row("deleted statement", "One branch loses a statement"),
    row("moved statement", "A statement keeps its text, in another order or block"),
    row("constant", "A named value outside any function changes"),
    row("default value", "A parameter's default changes"),
    row("signature", "A function's parameters or wrappers change, and its body does not"),
    row("member", "A value that belongs to a type changes"),
    row("import", "An imported name comes to mean something else"),
    row("re-export", "A name that one module passes on from another comes to mean something else"),
    row("deleted definition", "A function that is still used goes"),
    // No change at all.
    row("comment", "A comment is added or reworded"),
    row("layout", "Spacing and line breaks change"),
    row("unread file", "A file that nothing reads, such as a README, changes"),
    row("new function", "A function that nothing calls is added"),
    row("added import", "An import that nothing uses is added"),
    row("unread documentation", "Documentation in the source changes, and nothing reads it"),
    row("unread variable", "An environment variable that nothing reads changes"),
    row("reporting argument", "The command gains an argument that only reports or selects"),
    row("moved checkout", "The project and its recording move to another folder"),
    // An edit changes the whole function or file.
    row("kind of function", "An unreached statement, such as a yield, changes the whole function"),
    row("new local", "An unreached declaration changes what a name means elsewhere"),
    row("syntax error", "Unreached code no longer compiles"),
    row("type error", "Unreached code no longer passes the compiler's type check"),
    row("handler", "A clause that catches errors is added or changed"),
    // Behaviour changes where no old line ran.
    row("override", "A type gains or loses its own version of an inherited method"),
    row("special method", "A type gains a method that the language calls without naming it"),
    row("base type", "A type inherits from another"),
    row("shadowing definition", "A new definition hides one that was in use"),
    row("computed name", "Something that is found by a name built at run time changes or appears"),
    row("new module", "A module appears where one was looked for"),
    row("deleted module", "A module goes"),
    // Code that looks inert is read.
    row("read documentation", "Documentation or a comment changes, and the program reads it"),
    row("annotation", "An annotation that the program reads changes"),
    row("type parameter", "A generic type's parameters change"),
    row("field tag", "A tag on a field, which a serialiser reads, changes"),
    // Only the first test pays.
    row("cache", "Code changes whose result later tests take from a cache"),
    row("lazy attribute", "Code changes that fills a shared object on first use"),
    row("wide fixture", "Code changes that set-up runs once for several tests"),
    row("static initialiser", "Code changes that runs once, to give a global its value"),
    row("thread pool", "Code changes that runs on a thread which an earlier test started"),
    row("process pool", "Code changes that runs in a process which an earlier test started"),
    row("file read once", "A file changes that only the first of its users opens"),
    // It ran at import for its effect.
    row("registration", "What a decorator or its like puts in a registry changes"),
    row("plugin", "A plugin that is found and loaded at run time changes or appears"),
    row("load-time effect", "Code changes that runs on loading to alter another module's state"),
    row("process-wide effect", "Code that runs on loading alters the whole process"),
    // The compiler used it.
    row("macro", "A macro changes"),
    row("compile-time function", "A function that the compiler evaluates changes"),
    row("inlined constant", "A value changes that was copied or folded into its users"),
    row("embedded file", "A file changes whose content becomes part of a module"),
    // An id is not an identity.
    row("new test", "A test is added"),
    row("named test", "The command names a test by its id"),
    row("no pass", "A test that did not simply pass when recorded meets any edit"),
    own("inserted case", "A new case takes the numbered id of an old one"),
    row("hash order", "Cases or values come in another order under another hash seed"),
    row("fresh id", "Code changes under a test whose id or value is new on every run"),
    own("repeated title", "One of several tests with the same title changes"),
    // A test's own code.
    own("test code", "A test's body changes"),
    own("test helper", "A function or value in the tests' own code changes"),
    own("test import", "A test's file imports something else under the same name"),
    own("fixture", "A test's set-up or tear-down changes"),
    own("parameter", "A case's value changes, and its id does not"),
    own("test attribute", "A mark that says how to run or judge a test changes"),
    own("documentation test", "An example that runs as a test changes"),
    own("stand-in", "A kept test stops counting, and code that it covered for others breaks"),
    // It is not source.
    own("data file", "A file that a test reads changes, appears or goes"),
    own("snapshot", "A test's expected output changes"),
    own("folder listing", "A folder that a test lists gains or loses a file"),
    row("template", "A template that the program renders changes"),
    row("runner settings", "The test runner's settings change"),
    row("framework settings", "Settings that a framework reads change"),
    row("argument", "The command gains an argument that changes how tests run"),
    row("installed package", "A dependency is upgraded"),
    row("toolchain", "The interpreter or compiler is another"),
    row("environment variable", "A variable that the project reads is set or changed"),
    // The check shares the recorder's blind spot.
    row("thread", "Code changes that a test runs on another thread"),
    row("async task", "Code changes that a test runs in an asynchronous task"),
    row("green thread", "Code changes that a test runs on a stack which a library switches"),
    row("native extension", "Code in another language changes, and is built again"),
    row("followed child", "Code changes that a test runs in a child process of the same language"),
    row("opaque child", "Anything changes, and a test has a child that cannot be followed"),
    row("left file", "A file that the recording run left behind is gone"),
];
