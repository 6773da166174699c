//! What the expressions of one statement call, alter and hand on.

use super::conventions;
use super::expressions::{Reader, Store, path_of};
use crate::source::outline::{Action, Name, Verb, wildcard};
use crate::source::syntax::Node;

impl<'t> Reader<'_, 't> {
    pub fn add_action(&mut self, verb: Verb, path: &[&str]) {
        if !path.is_empty() {
            self.facts
                .actions
                .push(Action { verb, path: path.iter().map(|part| Name::of(part)).collect() });
        }
    }

    /// Notes which object `value` may be, or be a part of, in case it is altered under its new name.
    pub fn note_origin(&mut self, value: &Node<'t>) {
        let path = path_of(value);
        match (value.kind, path.split_last()) {
            (_, None) => {}
            ("call" | "attribute", _) if conventions::is_namespace(&path) => {
                self.define_unknown_names()
            }
            ("call", Some((name, _)))
                if name.starts_with(char::is_uppercase) || *name == "deepcopy" => {}
            ("call", Some((name, _)))
                if name.starts_with("get")
                    && *name != "get"
                    && self.aliases.full_path(&path).contains('.')
                    && !conventions::is_harmless(&self.aliases.full_path(&path)) =>
            {
                self.add_action(Verb::Aliases, &path)
            }
            ("call", _) => self.add_action(Verb::DerivesFrom, &path),
            _ => self.add_action(Verb::Aliases, &path),
        }
    }

    /// In a function, `value` may be a variable that others can now alter under another name.
    pub fn note_handed_on(&mut self, value: &Node<'t>) {
        if !self.is_top_level && matches!(value.kind, "identifier" | "attribute") {
            self.add_action_on_variable(Verb::HandsOn, &path_of(value));
        }
    }

    /// Like [`Self::note_origin`], for the items that a loop takes from `iterable`.
    pub fn note_items(&mut self, iterable: &Node<'t>) {
        self.add_action(Verb::DerivesFrom, &path_of(iterable));
        let inner = iterable.get("arguments").unwrap_or(iterable);
        if matches!(inner.kind, "tuple" | "list" | "expression_list" | "argument_list") {
            inner.named().for_each(|item| self.note_items(item));
        }
    }

    /// A class's variable is known by its own name, whichever object it is reached through.
    pub fn add_action_on_variable(&mut self, verb: Verb, path: &[&str]) {
        match path {
            [root, member, ..] if self.is_member_of_class(root, member) => {
                self.add_action(verb, &[member])
            }
            _ => self.add_action(verb, path),
        }
    }

    pub fn store(&mut self, path: Vec<&'t str>, rebinds: bool) {
        if !path.is_empty() {
            self.alter(&path, rebinds);
            self.facts.stores.push(Store { path, rebinds });
        }
    }

    fn alter(&mut self, path: &[&'t str], rebinds: bool) {
        match *path {
            _ if conventions::is_namespace(path) => self.define_unknown_names(),
            [root, member, ..] if !rebinds && self.is_member_of_class(root, member) => {
                self.add_action(Verb::AltersMember, &[member]);
            }
            _ => self.add_action(Verb::Alters, path),
        }
    }

    fn define_unknown_names(&mut self) {
        self.facts.is_unknown |= self.is_top_level;
        self.add_action(Verb::Alters, &[wildcard::OWN_FILE]);
    }

    fn is_member_of_class(&self, root: &str, member: &str) -> bool {
        conventions::is_class_variable(root)
            || (root == "self" && self.class_variables.contains(member))
    }

    pub fn note_effects(&mut self, path: &[&'t str], values: &[&Node<'t>], is_for_effect: bool) {
        let Some((&name, object)) = path.split_last() else { return };
        self.facts.calls.push((path.to_vec(), is_for_effect));
        let full_path = self.aliases.full_path(path);
        let values = values.iter().map(|value| {
            value.get("value").filter(|_| value.kind == "keyword_argument").unwrap_or(value)
        });
        let names = values.clone().filter(|value| matches!(value.kind, "identifier" | "attribute"));
        if (conventions::is_memoizer(&full_path) && !is_for_effect)
            || conventions::keeps_answers(&full_path)
        {
            let functions = names.clone().filter_map(|value| path_of(value).last().copied());
            self.facts
                .memoizes
                .0
                .extend(functions.map(|name| Name::of(self.aliases.real_name(name))));
            self.facts.memoizes.1 |= values.clone().any(|value| value.kind == "lambda");
        }
        self.facts.is_unknown |= self.is_top_level && conventions::reaches_everything(path);
        if conventions::is_harmless(&full_path)
            || (!object.is_empty() && conventions::only_reads(name))
        {
            return;
        }
        let is_namespace = |value: &Node<'t>| match path_of(value)[..] {
            ["locals" | "vars"] => self.is_top_level && value.text.ends_with("()"),
            ref path => value.kind != "subscript" && conventions::is_namespace(path),
        };
        if name != "eval" && values.clone().any(is_namespace) {
            self.define_unknown_names();
        }
        if !object.is_empty() && conventions::stores(name) {
            self.store(object.to_vec(), false);
        } else if !object.is_empty() && conventions::removes(name) {
            self.alter(object, false);
        }
        let is_for_effect = is_for_effect
            || (self.aliases.is_imported(path[0]) && conventions::is_setter(&full_path))
            || self.facts.assigned == ["_"];
        match path {
            [root, _] if *root == "self" || conventions::is_class_variable(root) => {
                self.add_action(Verb::CallsMember, &[name]);
            }
            _ if is_for_effect => self.add_action(Verb::CallsForEffect, path),
            _ => self.add_action(Verb::Calls, path),
        }
        if is_for_effect || self.is_top_level {
            names.for_each(|value| self.add_action(Verb::Passes, &path_of(value)));
        } else {
            names.for_each(|value| self.note_handed_on(value));
        }
    }
}
