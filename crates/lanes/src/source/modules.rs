//! Which of the project's files an import stands for.

use foldhash::{HashMap, HashSet};

/// The name that a file is imported by, without its packages.
pub(crate) fn stem(file: &str) -> &str {
    module_path(file).rsplit('/').next().unwrap_or_default()
}

/// `shop/cart` for `shop/cart.py` and for `shop/cart/__init__.py`.
fn module_path(file: &str) -> &str {
    let name_starts = file.rfind('/').map_or(0, |slash| slash + 1);
    let path = file[name_starts..].find('.').map_or(file, |dot| &file[..name_starts + dot]);
    path.strip_suffix("/__init__").unwrap_or(path)
}

/// Files, by their numbers.
#[derive(Default)]
pub(crate) struct Modules {
    by_stem: HashMap<String, Vec<(String, u32)>>,
    packages: HashSet<String>,
}

impl Modules {
    pub fn new<'a>(files: impl Iterator<Item = (u32, &'a str)>) -> Self {
        let mut modules = Self::default();
        for (number, file) in files {
            let path = module_path(file).to_owned();
            modules.packages.extend(file.ends_with("/__init__.py").then(|| path.clone()));
            modules.by_stem.entry(stem(file).to_owned()).or_default().push((path, number));
        }
        modules
    }

    /// The file with this `number` is also imported as `module`.
    pub fn add_alias(&mut self, number: u32, module: &str) {
        let path = module.replace('.', "/");
        self.by_stem.entry(stem(&path).to_owned()).or_default().push((path, number));
    }

    /// The files that `module`, a dotted name, may stand for. The import path is not known, so
    /// any folder may be on it, except a package: `import json` is not `shop/json.py`.
    pub fn find(&self, module: &str) -> impl Iterator<Item = u32> {
        let wanted = module.replace('.', "/");
        let stem = module.rsplit('.').next().unwrap_or_default();
        let fits = move |(path, _): &&(String, u32)| match path.strip_suffix(&wanted) {
            Some("") => true,
            Some(folder) => folder.strip_suffix('/').is_some_and(|folder| {
                // Test folders are put on the path whether or not they are packages.
                !self.packages.contains(folder)
                    || suitecut_select::is_test_code(&format!("{folder}/"))
            }),
            None => false,
        };
        self.by_stem.get(stem).into_iter().flatten().filter(fits).map(|file| file.1)
    }

    /// The files of `module` and of the packages that it is in, which are imported with it.
    pub fn find_with_packages(&self, module: &str) -> Vec<u32> {
        let ends = module.match_indices('.').map(|(dot, _)| dot).chain([module.len()]);
        ends.flat_map(|end| self.find(&module[..end])).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_is_found_from_any_folder_that_is_no_package() {
        let files = ["src/shop/__init__.py", "src/shop/json.py", "tools/json.py"];
        let modules = Modules::new((0..).zip(files));
        assert!(modules.find("shop").eq([0]) && modules.find("shop.json").eq([1]));
        assert!(modules.find("json").eq([2]) && modules.find("hop.json").eq([0_u32; 0]));
        assert_eq!(modules.find_with_packages("src.shop.json"), [0, 1]);
    }
}
