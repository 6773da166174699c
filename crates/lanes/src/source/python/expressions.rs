//! What the expressions of one statement use and bind.

use foldhash::HashSet;

use super::imports::Aliases;
use crate::source::members_in_fields;
use crate::source::outline::{Action, Name, Owner, Role, Use, Verb, wildcard};
use crate::source::syntax::Node;

/// Longer strings are prose or data, and name nothing.
const MAX_NAME_BYTES: usize = 200;

/// A value that is put where it outlives the statement.
#[derive(Clone)]
pub(super) struct Store<'t> {
    /// `self.table[key] = x` gives `self` and `table`.
    pub path: Vec<&'t str>,
    /// Whether the last name gets a new value, and not only new contents.
    pub rebinds: bool,
}

#[derive(Default, Clone)]
pub(super) struct Facts<'t> {
    pub uses: Vec<Use>,
    pub actions: Vec<Action>,
    /// The plain names that it assigns.
    pub assigned: Vec<&'t str>,
    /// Every name and member that it reads, and each string that could be one.
    pub words: Vec<&'t str>,
    pub stores: Vec<Store<'t>>,
    /// The path that it gives another name to: `self.table`, `TABLES.get(key)` or `table()`.
    pub alias: Vec<&'t str>,
    /// The paths that it calls, with whether the result is unused.
    pub calls: Vec<(Vec<&'t str>, bool)>,
    /// The functions that it wraps in a cache, and whether a lambda is among them.
    pub memoizes: (Vec<Name>, bool),
    pub yields: bool,
    /// It leaves its block: `return` or `continue`.
    pub exits: bool,
    /// It may catch what its body raises.
    pub catches: bool,
    /// It holds `in`.
    pub has_in: bool,
    /// It holds `or`, or `if` and `else`.
    pub chooses: bool,
    /// For a condition: whether it may hold because something is missing, and because it is there.
    pub asks: (bool, bool),
    /// It assigns `False`.
    pub clears: bool,
    /// It gets at the module of some frame or object.
    pub holds_a_module: bool,
    /// It prints, exits or runs code from a string.
    pub is_unknown: bool,
    /// For a function: the parameters and other names that vanish when it returns.
    pub locals: HashSet<&'t str>,
}

pub(super) struct Reader<'a, 't> {
    pub facts: Facts<'t>,
    pub aliases: &'a Aliases<'t>,
    pub class_variables: &'a HashSet<&'t str>,
    /// Whether the statement runs as its file is loaded.
    pub is_top_level: bool,
    pub is_in_annotation: bool,
    /// It is in a `__getattr__`, whose callers name the member themselves.
    pub is_forwarding: bool,
}

/// The names along `a.b[0].c`, or along `a.b().c`; empty if it starts with no name.
pub(super) fn path_of<'t>(node: &Node<'t>) -> Vec<&'t str> {
    let inner = |field| node.get(field).map(path_of).unwrap_or_default();
    match node.kind {
        "identifier" => vec![node.text],
        "subscript" => inner("value"),
        "call" if inner("function") == ["type"] => vec!["cls"],
        "call" => inner("function"),
        "attribute" => match (inner("object"), node.get("attribute").map(|name| name.text)) {
            (_, Some("__class__")) => vec!["cls"],
            (path, Some(name)) if !path.is_empty() => [path, vec![name]].concat(),
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// What a string says, unless parts of it are computed.
pub(super) fn literal<'t>(node: &Node<'t>) -> Option<&'t str> {
    match &node.children[..] {
        [_, content, _] if node.kind == "string" && content.kind == "string_content" => {
            Some(content.text)
        }
        _ => None,
    }
}

/// How a computed name starts: `"visit_" + kind`, `f"visit_{kind}"` and `"visit_%s" % kind`.
fn prefix_of<'t>(node: &Node<'t>) -> &'t str {
    let text = match node.kind {
        "string" => {
            node.children.get(1).filter(|part| part.kind == "string_content").map(|part| part.text)
        }
        "binary_operator" => node.get("left").map(prefix_of),
        _ => None,
    };
    text.and_then(|text| text.split(['%', '{']).next()).unwrap_or_default()
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

impl<'t> Reader<'_, 't> {
    fn add_use(&mut self, name: &'t str, owner: Owner, role: Role) {
        let role = if self.is_in_annotation { Role::Annotates } else { role };
        self.facts.uses.push(Use { name: Name::of(name), owner, role });
        if role != Role::Assigns {
            self.facts.words.push(name);
        }
        match name {
            "__doc__" => self.add_wildcard(Name::of(wildcard::DOCS)),
            "__annotations__" | "__type_params__" | "__defaults__" | "__kwdefaults__"
            | "__code__" => {
                self.add_wildcard(Name::of(wildcard::ANNOTATIONS));
            }
            "f_globals" | "__globals__" | "getmodule" => self.facts.holds_a_module = true,
            "__subclasses__" => self.add_wildcard(Name::of(wildcard::SUBCLASSES)),
            "__dict__" | "__getattribute__" => self.add_wildcard(Name::members_from("")),
            _ => {}
        }
    }

    pub fn ask_for(&mut self, fixture: &str) {
        let name = Name::of(fixture);
        self.facts.uses.push(Use { name, owner: Owner::Unknown, role: Role::AsksFor });
    }

    fn add_wildcard(&mut self, name: Name) {
        self.facts.uses.push(Use { name, owner: Owner::Unknown, role: Role::Mentions });
    }

    fn owner(&self, object: &Node<'t>) -> Owner {
        match object.kind {
            "identifier" => Owner::Named(Name::of(self.aliases.real_name(object.text))),
            "attribute" => object
                .get("attribute")
                .map_or(Owner::Unknown, |name| Owner::Named(Name::of(name.text))),
            _ => Owner::Unknown,
        }
    }

    pub fn read(&mut self, node: &Node<'t>, role: Role) {
        match node.kind {
            "identifier" => self.add_use(node.text, Owner::File, role),
            "attribute" => self.read_attribute(node, role),
            "call" => self.read_call(node, false),
            "subscript" if path_of(node) == ["sys", "modules"] => self.read_module_by_name(node),
            "string" => self.read_string(node),
            "keyword_argument" => self.read_field(node, "value", Role::Reads),
            "type" => {
                let outer = std::mem::replace(&mut self.is_in_annotation, true);
                self.read_children(node, role);
                self.is_in_annotation = outer;
            }
            "member_type" | "dotted_name" => self.read_dotted(node),
            "keyword_pattern" => {
                node.named().take(1).for_each(|name| self.add_use(name.text, Owner::Unknown, role));
                node.named().skip(1).for_each(|value| self.read(value, role));
            }
            "assignment" | "augmented_assignment" | "named_expression" => {
                self.read_assignment(node)
            }
            "as_pattern_target" | "splat_pattern" => {
                node.named().for_each(|name| self.assign(name))
            }
            "tuple" | "parenthesized_expression" | "as_pattern" if role == Role::ChecksType => {
                self.read_children(node, role);
            }
            "subscript" if role == Role::Extends => {
                self.read_field(node, "value", role);
                node.named().skip(1).for_each(|argument| self.read(argument, Role::Reads));
            }
            kind => {
                let facts = &mut self.facts;
                facts.yields |= kind == "yield";
                facts.chooses |= matches!(kind, "or" | "conditional_expression");
                facts.has_in |= matches!(kind, "in" | "not in");
                self.read_children(node, Role::Reads);
            }
        }
    }

    fn read_children(&mut self, node: &Node<'t>, role: Role) {
        node.children.iter().for_each(|child| self.read(child, role));
    }

    fn read_field(&mut self, node: &Node<'t>, field: &str, role: Role) {
        if let Some(child) = node.get(field) {
            self.read(child, role);
        }
    }

    fn read_attribute(&mut self, node: &Node<'t>, role: Role) {
        let (Some(object), Some(name)) = (node.get("object"), node.get("attribute")) else {
            return;
        };
        self.add_use(name.text, self.owner(object), role);
        // `shop.__dict__` hands out the whole module, and `shop.total` one name.
        let hands_out_all = name.text == "__dict__";
        self.read(object, if hands_out_all { Role::Reads } else { Role::Qualifies });
    }

    /// `a.b` in an annotation or a pattern.
    fn read_dotted(&mut self, node: &Node<'t>) {
        let parts: Vec<&str> = node.text.split('.').map(str::trim).collect();
        self.add_use(parts[0], Owner::File, Role::Qualifies);
        self.read_path(&parts, Role::Reads);
    }

    /// Each name after the first of `a.b.c`.
    fn read_path(&mut self, parts: &[&'t str], last_role: Role) {
        for (at, pair) in parts.windows(2).enumerate() {
            let role = if at + 2 == parts.len() { last_role } else { Role::Qualifies };
            let owner = if at == 0 { self.aliases.real_name(pair[0]) } else { pair[0] };
            self.add_use(pair[1], Owner::Named(Name::of(owner)), role);
        }
    }

    fn read_string(&mut self, node: &Node<'t>) {
        for part in &node.children {
            match part.kind {
                "interpolation" => self.read_children(part, Role::Reads),
                "string_content" => {
                    self.read_fields_in(part.text);
                    if part.text.len() <= MAX_NAME_BYTES {
                        self.read_text(part.text);
                    }
                }
                _ => {}
            }
        }
    }

    /// A string may name a member, a module, a definition by its path, or a file.
    fn read_text(&mut self, text: &'t str) {
        if self.is_in_annotation {
            let paths = text.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
            for parts in paths.map(|path| Vec::from_iter(path.split('.'))) {
                self.add_use(parts[0], Owner::File, Role::Annotates);
                self.read_path(&parts, Role::Annotates);
            }
        } else if !text.contains('\n') {
            // A filter for warnings names their class third: `ignore::shop.Old`.
            let path = text.split(':').nth(2).filter(|path| path.contains('.')).unwrap_or(text);
            let parts: Vec<&str> = path.split(['.', ':']).collect();
            if parts.iter().all(|part| is_identifier(part)) {
                self.read_path(&parts, Role::Reads);
            }
            self.read_expression_in(text);
            for name in text.split(['/', '\\']).map(|part| part.trim_start_matches('*')) {
                if !name.is_empty() && (!name.contains(' ') || name.rfind('.') > name.rfind(' ')) {
                    self.add_use(name, Owner::Unknown, Role::Mentions);
                }
            }
        }
    }

    /// A library may work out a string: pandas' `"size > @LIMIT"`, or `"y ~ scale(x)"`.
    fn read_expression_in(&mut self, text: &'t str) {
        let is_apart = |c: char| !c.is_alphanumeric() && c != '_';
        let marked = text.split('@').skip(1).filter_map(|rest| rest.split(is_apart).next());
        let formula = text.split(is_apart).filter(|_| text.contains(" ~ "));
        for name in marked.chain(formula).filter(|word| !word.is_empty()).map(Name::of) {
            self.facts.uses.push(Use { name, owner: Owner::File, role: Role::Reads });
        }
    }

    /// `"{0.total}"` and `"%(__doc__)s"`, in a string of any length.
    fn read_fields_in(&mut self, text: &'t str) {
        let docs = text.contains("(__doc__)").then_some("__doc__");
        for member in members_in_fields(text).chain(docs) {
            self.add_use(member, Owner::Unknown, Role::Mentions);
        }
    }

    fn read_assignment(&mut self, node: &Node<'t>) {
        for part in node.named() {
            if matches!(part.field, "left" | "name") {
                self.assign(part);
            }
            if !matches!(part.field, "left" | "name") || node.kind == "augmented_assignment" {
                self.read(part, Role::Reads);
            }
        }
        if node.kind == "augmented_assignment" {
            // `+=` alters a list in place, and fills no cache.
            self.facts.stores.clear();
            let path = node.get("left").map(path_of).unwrap_or_default();
            self.add_action(Verb::Alters, &path);
            if !self.is_top_level && node.get("right").is_some_and(|step| step.text == "1") {
                self.facts.actions.clear();
                self.add_action_on_variable(Verb::Counts, &path);
            }
        }
    }

    /// Reads what stands left of `=`, or after `for`, `as` or `del`.
    pub fn assign(&mut self, target: &Node<'t>) {
        match target.kind {
            "identifier" => {
                self.facts.assigned.push(target.text);
                self.facts.stores.push(Store { path: vec![target.text], rebinds: true });
            }
            "attribute" => {
                self.read_attribute(target, Role::Assigns);
                self.store(path_of(target), true);
            }
            "subscript" => {
                self.read_children(target, Role::Reads);
                self.store(path_of(target), false);
            }
            _ => target.named().for_each(|part| self.assign(part)),
        }
    }

    /// `sys.modules[name]`, `__import__(name)` and the like.
    fn read_module_by_name(&mut self, node: &Node<'t>) {
        let name =
            node.get("subscript").or(node.get("arguments").and_then(|all| all.named().next()));
        match name.map(|name| (name.text, literal(name))) {
            Some((_, Some(module))) => {
                let last = module.rsplit('.').next().unwrap_or(module);
                self.add_use(last, Owner::Module, Role::Reads);
            }
            Some(("__name__", _)) => self.add_wildcard(Name::of(wildcard::OWN_FILE)),
            _ => self.add_wildcard(Name::of(wildcard::ANY_FILE)),
        }
        self.read_children(node, Role::Reads);
    }

    pub fn read_call(&mut self, call: &Node<'t>, is_for_effect: bool) {
        let (Some(function), Some(arguments)) = (call.get("function"), call.get("arguments"))
        else {
            return;
        };
        let path = path_of(function);
        let values: Vec<&Node<'t>> = match arguments.kind {
            "argument_list" => arguments.named().collect(),
            _ => vec![arguments],
        };
        self.note_effects(&path, &values, is_for_effect);
        let name = path.last().copied().filter(|_| function.kind != "call").unwrap_or_default();
        let mut rest = &values[..];
        match (name, rest) {
            ("__import__" | "importorskip", _) => return self.read_module_by_name(call),
            ("get", _) if path == ["sys", "modules", "get"] => {
                return self.read_module_by_name(call);
            }
            ("isinstance" | "issubclass", [value, class]) => {
                self.read(value, Role::Reads);
                self.read(class, Role::ChecksType);
                rest = &[];
            }
            ("cast", [class, _]) => {
                let outer = std::mem::replace(&mut self.is_in_annotation, true);
                self.read(class, Role::Reads);
                (self.is_in_annotation, rest) = (outer, &rest[1..]);
            }
            ("getattr" | "hasattr" | "setattr" | "delattr" | "object", [object, member, ..]) => {
                // What `monkeypatch.setattr` does in a test is undone after it.
                let is_setting = name == "setattr" && (path.len() == 1 || self.is_top_level);
                self.read_member_by_name(object, member, is_setting);
                rest = &rest[2..];
            }
            ("globals" | "eval" | "exec", _) | ("vars" | "dir" | "locals", []) => {
                if name != "locals" || self.is_top_level {
                    self.add_wildcard(Name::of(wildcard::OWN_FILE));
                }
                self.add_wildcard(Name::members_from(""));
            }
            ("next", [counter, ..]) if !self.is_top_level => {
                self.add_action_on_variable(Verb::Counts, &path_of(counter))
            }
            ("getfixturevalue", [fixture]) if literal(fixture).is_none() => {
                self.add_wildcard(Name::of(wildcard::FIXTURES));
            }
            ("attrgetter" | "methodcaller", [first, ..]) if literal(first).is_some() => {}
            ("vars" | "dir" | "getmembers" | "attrgetter" | "methodcaller", _) => {
                self.add_wildcard(Name::members_from(""));
            }
            _ => {}
        }
        self.read(function, Role::Calls);
        rest.iter().for_each(|value| self.read(value, Role::Reads));
    }

    /// `getattr(object, member)`, `monkeypatch.setattr(object, member, x)` and the like.
    fn read_member_by_name(&mut self, object: &Node<'t>, member: &Node<'t>, is_setting: bool) {
        let path = path_of(object);
        if let Some(name) = literal(member).filter(|name| is_identifier(name)) {
            self.add_use(
                name,
                self.owner(object),
                if is_setting { Role::Assigns } else { Role::Reads },
            );
            self.read(object, Role::Qualifies);
            if is_setting && !path.is_empty() {
                self.store([path, vec![name]].concat(), true);
            }
        } else {
            self.read(object, Role::Reads);
            self.read(member, Role::Reads);
            if is_setting {
                self.store(path, false);
            }
            // Setting one may meet a property.
            if !(self.is_forwarding && member.kind == "identifier") {
                self.add_wildcard(Name::members_from(prefix_of(member)));
            }
        }
    }
}
