//! Writes a random Python program and chooses its tests.
//!
//! Code uses only what was defined before it and every cache holds a pure result, so however the
//! places are written, the program loads, ends, and gives the same values in any order of tests.

use fastrand::Rng;

use super::program::{Kind, Program};
use super::suite::{Suite, Test};

const MODULES: usize = 3;
const KEYS: [&str; 3] = ["a", "b", "c"];

const REGISTRY: &str = "\
HANDLERS = {}
def register(key):
    def add(function):
        HANDLERS[key] = function
        return function
    return add
def find(key):
    return HANDLERS.get(key, abs)
";

const STORE: &str = "\
import json, pathlib
def load(key):
    return json.loads((pathlib.Path(__file__).parent / 'data.json').read_text())[key]
";

/// Something that a module defines, such as `f3` or `shared5.get`.
#[derive(Clone)]
struct Name {
    module: usize,
    path: String,
}

struct Generator<'a> {
    random: &'a mut Rng,
    program: Program,
    /// The module being written. `conftest.py` and the tests come after the last.
    module: usize,
    names_used: usize,
    constants: Vec<Name>,
    /// Each takes a number and gives one.
    functions: Vec<Name>,
    /// Each has `RATE`, `part` and `total`.
    classes: Vec<Name>,
}

pub fn generate(random: &mut Rng) -> (Program, Suite) {
    let mut generator = Generator {
        random,
        program: Program::default(),
        module: 0,
        names_used: 0,
        constants: Vec::new(),
        functions: Vec::new(),
        classes: Vec::new(),
    };
    generator.shared_files();
    for _ in 0..MODULES {
        generator.write_module();
    }
    let suite = generator.suite();
    (generator.program, suite)
}

/// Files and definitions.
impl Generator<'_> {
    fn shared_files(&mut self) {
        self.program.start("registry.py");
        self.text(REGISTRY);
        self.program.start("store.py");
        self.text(STORE);
        self.program.start("data.json");
        for (before, key) in ["{", ", ", ", "].into_iter().zip(KEYS) {
            self.text(format!("{before}\"{key}\": "));
            self.number(Kind::Data);
        }
        self.text("}\n");
    }

    fn write_module(&mut self) {
        self.program.start(format!("m{}.py", self.module));
        self.text(format!("import functools\n{}", self.imports()));
        if self.module > 0 {
            let imported = self.import_two_of(&self.functions.clone());
            self.functions.extend(imported);
            let imported = self.import_two_of(&self.constants.clone());
            self.constants.extend(imported);
        }
        self.constant();
        self.function();
        let mut definitions = [
            Self::constant,
            Self::function,
            Self::class,
            Self::class,
            Self::table,
            Self::handler,
            Self::cached_function,
            Self::lazy_object,
            Self::pool,
        ];
        self.random.shuffle(&mut definitions);
        for define in &definitions[..6] {
            self.comment("");
            define(self);
        }
        self.module += 1;
    }

    fn imports(&self) -> String {
        let modules = (0..self.module).map(|module| format!("import m{module}\n"));
        format!("import registry\nimport store\n{}", modules.collect::<String>())
    }

    /// Imports one name as it is, and an editable one under an alias.
    fn import_two_of(&mut self, names: &[Name]) -> [Name; 2] {
        let plain = |name: &&Name| name.path.chars().all(char::is_alphanumeric);
        let earlier = names.iter().filter(|name| name.module < self.module);
        let names: Vec<&Name> = earlier.filter(plain).collect();
        let import = |name: &Name| format!("from m{} import {}", name.module, name.path);
        let alias = self.name("alias");
        let first = self.random.choice(&names).unwrap();
        self.text(format!("{}\n", import(first)));
        let others = names.iter().map(|name| format!("{} as {}\n", import(name), alias.path));
        self.place(Kind::Import, others.chain([format!("{} = {}\n", alias.path, first.path)]));
        [Name { module: self.module, path: first.path.clone() }, alias]
    }

    fn constant(&mut self) {
        let name = self.name("C");
        self.text(format!("{} = ", name.path));
        self.number(Kind::Constant);
        if !self.constants.is_empty() && self.random.bool() {
            let term = self.term("2");
            self.text(format!(" + {term}"));
        }
        self.text("\n");
        self.constants.push(name);
    }

    fn function(&mut self) {
        let name = self.define_function("f");
        self.functions.push(name);
    }

    fn cached_function(&mut self) {
        self.text("@functools.lru_cache(maxsize=None)\n");
        let cached = self.define_function("cached");
        // With two keys, most of its callers only hit the cache.
        let name = self.name("f");
        self.text(format!("def {}(x):\n    return {}(x % 2) + x\n", name.path, cached.path));
        self.functions.push(name);
    }

    /// Only tests call these, through the registry, or they could call themselves.
    fn handler(&mut self) {
        let ways = KEYS.map(|key| format!("@registry.register('{key}')\n"));
        self.place(Kind::Registration, ways.into_iter().chain([String::new()]));
        self.define_function("handler");
    }

    fn define_function(&mut self, prefix: &str) -> Name {
        let name = self.name(prefix);
        self.text(format!("def {}(x, y=", name.path));
        self.number(Kind::Default);
        self.text("):\n");
        for _ in 0..self.random.usize(1..=2) {
            self.block();
        }
        self.text("    return y % 997\n");
        name
    }

    fn table(&mut self) {
        let table = self.name("TABLE");
        self.text(format!("{} = [", table.path));
        for _ in 0..2 {
            let ways = self.spell_all(&self.functions);
            self.place(Kind::TableEntry, ways.into_iter().chain(["abs".into()]));
            self.text(", ");
        }
        let name = self.name("f");
        self.text(format!("]\ndef {}(x):\n    return {}[x % 2](x)\n", name.path, table.path));
        self.functions.push(name);
    }

    fn class(&mut self) {
        let name = self.name("Class");
        self.text(format!("class {}", name.path));
        if self.classes.is_empty() || self.random.u8(..4) == 0 {
            self.text(":\n    RATE = ");
            self.number(Kind::Constant);
            self.text("\n    def part(self, x):\n        return ");
            self.expression("x");
            self.text("\n    def total(self, x):\n        return self.part(x) ");
            self.operator();
            self.text(" self.RATE + (self.hook() or 0)\n    def hook(self):");
            let bodies = [" pass\n", "\n        'Does nothing.'\n", "\n        return 5\n"];
            self.place(Kind::Statement, bodies.map(String::from));
        } else {
            self.text("(");
            self.place(Kind::Base, self.spell_all(&self.classes));
            self.text("):\n    pass\n");
            let (rate, term) = (self.random.u8(10..20), self.term("x"));
            self.optional(Kind::Override, format!("    RATE = {rate}\n"));
            let part = format!("    def part(self, x):\n        return super().part(x) + {term}\n");
            self.optional(Kind::Override, part);
        }
        self.functions.push(Name { path: format!("{}().total", name.path), ..name });
        self.classes.push(name);
    }

    fn lazy_object(&mut self) {
        let (class, object) = (self.name("Lazy").path, self.name("shared"));
        self.text(format!("class {class}:\n    def build(self):\n        return "));
        self.expression("3");
        let by_decorator = self.random.bool();
        self.text(if by_decorator {
            "
    @functools.cached_property
    def value(self):
        return self.build()
    def get(self, x):
"
        } else {
            "
    value = None
    def get(self, x):
        if self.value is None:
            self.value = self.build()
"
        });
        // An input of 0 hides the value, so the test that fills it may pass while others fail.
        self.text(format!("        return self.value * (x % 3)\n{} = {class}()\n", object.path));
        self.functions.push(Name { path: format!("{}.get", object.path), ..object });
    }

    /// A cache that its shape does not give away.
    fn pool(&mut self) {
        let (idle, take, name) = (self.name("IDLE").path, self.name("take").path, self.name("f"));
        self.text(format!("{idle} = []\ndef {take}():\n    if {idle}:\n"));
        self.text(format!("        return {idle}.pop()\n    return "));
        self.expression("3");
        self.text(format!("\ndef {}(x):\n    y = {take}()\n", name.path));
        self.text(format!("    {idle}.append(y)\n    return y * (x % 3)\n"));
        self.functions.push(name);
    }

    /// Writes the fixtures, and chooses a test or two for each function.
    fn suite(&mut self) -> Suite {
        self.program.start("conftest.py");
        self.text(format!("import pytest\n{}", self.imports()));
        for scope in ["function", "module"] {
            self.text(format!("@pytest.fixture(scope='{scope}')\ndef per_{scope}():\n    return "));
            self.expression("4");
            self.text("\n");
        }
        let mut functions = self.spell_all(&self.functions);
        functions.extend(KEYS.map(|key| format!("registry.find('{key}')")));
        let mut tests = Vec::new();
        for function in functions {
            for _ in 0..self.random.usize(1..=2) {
                let count = if self.random.u8(..5) == 0 { 3 } else { 1 };
                let first = self.random.u32(..10);
                let fixture = ["per_function", "per_module"].get(self.random.usize(..10));
                tests.push(Test {
                    function: function.clone(),
                    inputs: (first..first + count).collect(),
                    fixture: fixture.map(|name| name.to_string()),
                });
            }
        }
        self.random.shuffle(&mut tests);
        Suite { imports: self.imports(), tests }
    }
}

/// Statements, which change `y`, and expressions.
impl Generator<'_> {
    fn block(&mut self) {
        const INNER: &str = "        ";
        match self.random.u8(..5) {
            0 => self.statements("    "),
            1 => {
                self.text("    for step in range(x % 3):\n");
                self.statements(INNER);
            }
            2 => {
                self.text("    try:\n        y += 60 // (x % 3)\n");
                self.statements(INNER);
                self.optional(
                    Kind::Handler,
                    "    except ArithmeticError:\n        y += 11\n".into(),
                );
                self.text("    except ZeroDivisionError:\n");
                self.statements(INNER);
            }
            _ => {
                self.text("    if x % 4 ");
                self.place(Kind::Operator, ["<", ">", "==", "!="].map(String::from));
                self.text(" 1:\n");
                self.statements(INNER);
                if self.random.bool() {
                    self.text("    else:\n");
                    self.statements(INNER);
                }
            }
        }
    }

    fn statements(&mut self, indent: &str) {
        self.optional_statement(indent);
        self.comment(indent);
        self.text(format!("{indent}y += "));
        self.expression("x");
        self.text("\n");
        self.optional_statement(indent);
    }

    fn optional_statement(&mut self, indent: &str) {
        let number = self.random.u8(2..10);
        let statement = match self.random.u8(..12) {
            0 => format!("return y + {number}"),
            1 => format!("if x == {number}:\n{indent}    return x"),
            2 => format!("x += {number}"),
            3..6 => format!("y ^= {number}"),
            _ => return,
        };
        self.optional(Kind::Statement, format!("{indent}{statement}\n"));
    }

    fn expression(&mut self, input: &str) {
        let term = self.term(input);
        self.text(format!("{term} "));
        self.operator();
        self.text(" ");
        self.number(Kind::Literal);
    }

    fn term(&mut self, input: &str) -> String {
        let (functions, constants) =
            (self.spell_all(&self.functions), self.spell_all(&self.constants));
        match self.random.u8(..12) {
            0..3 if !functions.is_empty() => {
                format!("{}({input})", self.random.choice(functions).unwrap())
            }
            3..7 => self.random.choice(constants).unwrap(),
            7 => format!("store.load('{}')", self.random.choice(KEYS).unwrap()),
            _ => input.into(),
        }
    }
}

/// Names and places.
impl Generator<'_> {
    fn name(&mut self, prefix: &str) -> Name {
        self.names_used += 1;
        Name { module: self.module, path: format!("{prefix}{}", self.names_used) }
    }

    /// The names as the module being written must spell them.
    fn spell_all(&self, names: &[Name]) -> Vec<String> {
        let spell = |Name { module, path }: &Name| {
            if *module == self.module { path.clone() } else { format!("m{module}.{path}") }
        };
        names.iter().map(spell).collect()
    }

    fn text(&mut self, text: impl Into<String>) {
        self.program.text(text);
    }

    fn place(&mut self, kind: Kind, ways: impl IntoIterator<Item = String>) {
        self.program.place(kind, ways, self.random);
    }

    fn optional(&mut self, kind: Kind, text: String) {
        self.place(kind, [text, String::new()]);
    }

    fn comment(&mut self, indent: &str) {
        if self.random.u8(..4) == 0 {
            self.optional(Kind::Comment, format!("{indent}# A remark.\n"));
        }
    }

    fn number(&mut self, kind: Kind) {
        self.place(kind, (1..10).map(|number| number.to_string()));
    }

    fn operator(&mut self) {
        self.place(Kind::Operator, ["+", "-", "*", "^"].map(String::from));
    }
}
