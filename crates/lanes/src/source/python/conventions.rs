//! What Python, its standard library and pytest mean by certain names.
//!
//! The lists of harmless things only spare tests: whatever they lack is taken to have an effect.

use crate::source::outline::{Kind, Purpose, Scope};

/// What may run when a class is called.
pub(crate) const CONSTRUCTORS: [&str; 4] = ["__new__", "__init__", "__post_init__", "__call__"];
pub(crate) const ANNOTATION_READERS: [&str; 3] =
    ["__annotations__", "get_annotations", "get_type_hints"];
/// The parts of a function that tell of its body.
pub(crate) const INSTRUCTIONS: [&str; 4] = ["co_code", "co_consts", "co_names", "co_varnames"];
pub(crate) const MODULE_NAME: &str = "__name__";
pub(crate) const METACLASSES: [&str; 2] = ["type", "ABCMeta"];
/// SQLAlchemy resolves these for all models at once, so a wrong one breaks every model.
pub(crate) const RELATIONS: [&str; 2] = ["relationship", "Relationship"];
/// What SQLAlchemy makes with this stands for a model, as a class does.
pub(crate) const TABLE: &str = "Table";
/// These call the function that they wrap whenever they are called, and tell nobody of it.
const TRANSPARENT: [&str; 23] = [
    "property",
    "staticmethod",
    "classmethod",
    "setter",
    "getter",
    "deleter",
    "wraps",
    "overload",
    "override",
    "final",
    "no_type_check",
    "deprecated",
    "contextmanager",
    "asynccontextmanager",
    "total_ordering",
    "dataclass",
    "dataclass_transform",
    "runtime_checkable",
    "unique",
    "skip",
    "skipIf",
    "skipUnless",
    "expectedFailure",
];
/// Calling these alters nothing beyond what they are given.
const HARMLESS: [&str; 20] = [
    "abc.",
    "attr.",
    "attrs.",
    "click.",
    "contextlib.",
    "dataclasses.",
    "enum.",
    "functools.",
    "hypothesis.",
    "importlib.import_module",
    "mock.",
    "pytest.",
    "pytest_asyncio.",
    "pytest_bdd.scenario",
    "time.sleep",
    "typing.",
    "typing_extensions.",
    "unittest.",
    "warnings.warn",
    "django.test.",
];
/// Unlike the rest of their packages, these change how the process behaves.
const NOT_HARMLESS: [&str; 3] = ["register_profile", "load_profile", "start"];
/// A library's function whose name starts so is called for its effect, even if its result is used.
const SETTERS: [&str; 30] = [
    "activate",
    "add",
    "basicconfig",
    "bindtextdomain",
    "capturewarnings",
    "putenv",
    "reconfigure",
    "remove",
    "resetwarnings",
    "signal",
    "stack_size",
    "textdomain",
    "chdir",
    "configure",
    "dictconfig",
    "disable",
    "enable",
    "field_size_limit",
    "fileconfig",
    "filterwarnings",
    "init",
    "install",
    "load_dotenv",
    "patch_",
    "register",
    "seed",
    "set",
    "simplefilter",
    "umask",
    "unregister",
];
const STORING_METHODS: [&str; 12] = [
    "add",
    "append",
    "appendleft",
    "extend",
    "insert",
    "put",
    "register",
    "set",
    "setdefault",
    "store",
    "update",
    "__setitem__",
];
const READING_METHODS: [&str; 40] = [
    "acquire",
    "copy",
    "critical",
    "debug",
    "decode",
    "encode",
    "endswith",
    "error",
    "exception",
    "exists",
    "findall",
    "finditer",
    "format",
    "fullmatch",
    "get",
    "glob",
    "info",
    "items",
    "join",
    "joinpath",
    "keys",
    "log",
    "lower",
    "match",
    "read_bytes",
    "read_text",
    "release",
    "replace",
    "resolve",
    "rglob",
    "search",
    "split",
    "splitlines",
    "startswith",
    "strip",
    "sub",
    "union",
    "upper",
    "values",
    "warning",
];
const PURE_BUILTINS: [&str; 22] = [
    "all",
    "any",
    "bool",
    "dict",
    "enumerate",
    "filter",
    "frozenset",
    "getattr",
    "hasattr",
    "int",
    "isinstance",
    "len",
    "list",
    "map",
    "max",
    "min",
    "range",
    "set",
    "sorted",
    "str",
    "tuple",
    "zip",
];

fn last_part(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// Whether the decorator at `path`, a full dotted name, neither keeps results nor registers.
pub(super) fn is_transparent(path: &str) -> bool {
    TRANSPARENT.contains(&last_part(path))
        || ["pytest.mark.", "unittest.mock.", "mock."].iter().any(|start| path.starts_with(start))
}

pub(super) fn is_harmless(path: &str) -> bool {
    let is_listed = HARMLESS.iter().any(|start| path.starts_with(start));
    PURE_BUILTINS.contains(&path) || (is_listed && !NOT_HARMLESS.contains(&last_part(path)))
}

/// Whether calling `path` wraps its argument in a cache. A decorator needs no such guess.
pub(super) fn is_memoizer(path: &str) -> bool {
    let name = last_part(path).to_lowercase();
    name == "once"
        || ["cache", "memo", "lazy", "defaultdict"].iter().any(|word| name.contains(word))
}

/// Whether calling `path` registers a function whose answers Python keeps in native code.
pub(super) fn keeps_answers(path: &str) -> bool {
    path == "codecs.register"
}

/// Whether a decorator keeps a result for each object, and not for the process.
pub(super) fn is_for_each_object(path: &str) -> bool {
    ["cached_property", "reify"].contains(&last_part(path))
}

/// Whether a call acts on the whole process, although no import tells so.
pub(super) fn reaches_everything(path: &[&str]) -> bool {
    matches!(
        path,
        ["print" | "exec" | "exit" | "quit"]
            | [.., "setLevel" | "addHandler" | "addFilter"]
            | [_, .., "activate" | "enable" | "install" | "push" | "start" | "__enter__"]
    )
}

/// Whether `path` gives the table of a module's names.
pub(super) fn is_namespace(path: &[&str]) -> bool {
    matches!(path, ["globals"] | [_, .., "f_globals" | "f_locals" | "__globals__"])
}

/// Whether inheriting from `path` tells a library of the class for the whole process.
pub(super) fn registers_subclasses(path: &str) -> bool {
    path.ends_with("yaml.YAMLObject")
}

/// Whether calling `path` adds tests to the caller's file.
pub(super) fn makes_tests(path: &str) -> bool {
    path == "pytest_bdd.scenarios"
}

pub(super) fn is_setter(path: &str) -> bool {
    let name = last_part(path);
    // A capital makes it a class: `Settings`.
    name.starts_with(char::is_lowercase)
        && SETTERS.iter().any(|start| name.to_lowercase().starts_with(start))
}

/// Whether calling `name` gives an iterator, or a table that fills itself.
pub(super) fn is_altered_by_reading(name: &str) -> bool {
    ["chain", "defaultdict", "enumerate", "filter", "iter", "map", "reversed", "zip"]
        .contains(&name)
}

pub(super) fn stores(method: &str) -> bool {
    STORING_METHODS.contains(&method)
}

pub(super) fn removes(method: &str) -> bool {
    ["clear", "discard", "pop", "popitem", "popleft", "remove"].contains(&method)
}

pub(super) fn only_reads(method: &str) -> bool {
    READING_METHODS.contains(&method)
}

/// Whether a class's variable of this name may say what a library calls the class.
pub(crate) fn is_label(variable: &str) -> bool {
    ["name", "identifier"].iter().any(|ending| variable.ends_with(ending))
}

/// Whether a variable of this name usually holds a class.
pub(super) fn is_class_variable(name: &str) -> bool {
    ["cls", "mcs", "mcls", "metacls", "klass"].contains(&name)
}

/// What a definition's name and its decorators, as written, make it.
pub(super) fn purpose_of(name: &str, kind: Kind, scope: Scope, decorators: &[&str]) -> Purpose {
    let fixture = decorators.iter().find(|text| {
        text.split('(').next().is_some_and(|path| last_part(path).ends_with("fixture"))
    });
    let is_special = name.starts_with("__") && name.ends_with("__");
    let plain = name.to_lowercase().replace('_', "");
    let is_hook = ["pytest_", "pytestmark", "collect_ignore"].iter().any(|s| name.starts_with(s))
        || ["module", "function"].iter().any(|unit| {
            ["setup", "teardown"].contains(&plain.strip_suffix(unit).unwrap_or_default())
        });
    match (scope, kind) {
        (Scope::Function, _) => Purpose::None,
        _ if fixture.is_some_and(|text| text.contains("autouse")) => Purpose::AutomaticFixture,
        _ if fixture.is_some() => Purpose::Fixture,
        (_, Kind::Function) if name.starts_with("test") => Purpose::Test,
        (Scope::Class, _) if is_special => Purpose::Special,
        (Scope::File, _) if is_hook || name == "__test__" => Purpose::Hook,
        (Scope::File, _) if ["__getattr__", "__path__"].contains(&name) => Purpose::Unknown,
        _ => Purpose::None,
    }
}

/// `# -*- coding: latin-1 -*-` is a comment that changes what the file says.
pub(super) fn declares_other_encoding(source: &str) -> bool {
    let comments = source.lines().take(2).filter(|line| line.trim_start().starts_with('#'));
    let mut declared =
        comments.filter_map(|line| line.split_once("coding")?.1.strip_prefix([':', '=']));
    declared.any(|rest| !rest.trim_start().to_lowercase().starts_with("utf"))
}
