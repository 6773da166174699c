//! What a project's files hold: one outline for every language, and one comparison of two.

mod checkout;
mod compare;
mod modules;
mod outline;
mod python;
mod syntax;
mod tree;

pub(crate) use self::checkout::{Checkout, outline_of};
pub(crate) use self::compare::{Comparison, Difference};
pub(crate) use self::modules::{Modules, stem};
pub(crate) use self::outline::*;
pub(crate) use self::python::conventions;
pub(crate) use self::tree::{Snapshot, content_hash, folder_hash, is_litter, kind_hash, relative};

/// Whether files like `name` have a parser here.
pub(crate) fn has_parser(name: &str) -> bool {
    name.ends_with(".py")
}

/// The class and function in a test's id: `Cart` and `test_add` for `a.py::Cart::test_add[1]`.
pub(crate) fn names_in_id(id: &str) -> impl Iterator<Item = &str> {
    let names = id.split_once("::").map_or("", |(_, names)| names);
    names.split('[').next().unwrap_or_default().split("::")
}

/// The strings by which code may mean the file at `path` without spelling all of it.
pub(crate) fn mentions_of(path: &str) -> impl Iterator<Item = Name> {
    let file = path.rsplit('/').next().unwrap_or(path);
    let extension =
        file.rfind('.').map(|dot| &file[dot..]).filter(|_| suitecut_select::is_among_tests(path));
    [file].into_iter().chain(extension).map(Name::of)
}

/// `total` for a format string that holds `{order.total:>8}`.
pub(crate) fn members_in_fields(text: &str) -> impl Iterator<Item = &str> {
    let is_end = |c: char| !c.is_alphanumeric() && !"_.[]".contains(c);
    let fields = text.split('{').skip(1).filter_map(move |rest| rest.split(is_end).next());
    let members = fields.flat_map(|field| field.split('.').skip(1));
    members.filter_map(|member| member.split('[').next()).filter(|member| !member.is_empty())
}

impl Outline {
    /// The outline of the file called `name`, for which there is a parser.
    pub fn of(name: &str, content: &[u8]) -> Self {
        python::outline(name, content).unwrap_or_else(|| Self::unparsed(content))
    }
}
