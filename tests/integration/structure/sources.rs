//! Which files of a crate use which, with re-exports resolved and test code left out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, UseTree};

/// The text of each file, by its path under `src/`.
pub type Sources = BTreeMap<String, String>;
/// For each file, the other files that define what it names.
pub type Uses = BTreeMap<String, BTreeSet<String>>;

type Segments = Vec<String>;

pub fn read(root: &Path) -> Sources {
    let (mut sources, mut folders) = (Sources::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|kind| kind == "rs") {
                let name = path.strip_prefix(root).unwrap().display().to_string();
                sources.insert(name, std::fs::read_to_string(path).unwrap());
            }
        }
    }
    sources
}

pub fn uses(sources: &Sources) -> Uses {
    let mut scan = Scan::default();
    for (file, text) in sources {
        let path = file.trim_end_matches(".rs").split('/').filter(|part| !["mod", "main"].contains(part));
        (scan.file, scan.at) = (file.clone(), path.map(str::to_owned).collect());
        scan.module();
        scan.visit_file(&syn::parse_file(text).unwrap_or_else(|error| panic!("{file}: {error}")));
    }
    scan.modules.retain(|path, _| !scan.test_modules.iter().any(|tests| path.starts_with(tests)));
    let mut uses = Uses::new();
    for (at, module) in &scan.modules {
        let targets = module.named.iter().filter_map(|path| scan.resolve(at, path));
        let files = targets.filter_map(|target| scan.file_of(&target)).filter(|file| **file != module.file);
        uses.entry(module.file.clone()).or_default().extend(files.cloned());
    }
    uses
}

#[derive(Default)]
struct Module {
    file: String,
    /// What each `use` calls by a name.
    imports: BTreeMap<String, Segments>,
    /// Every path in it, other than those that it only re-exports.
    named: BTreeSet<Segments>,
}

#[derive(Default)]
struct Scan {
    modules: BTreeMap<Segments, Module>,
    test_modules: Vec<Segments>,
    file: String,
    at: Segments,
}

impl Scan {
    fn module(&mut self) -> &mut Module {
        self.modules.entry(self.at.clone()).or_insert_with(|| Module { file: self.file.clone(), ..Module::default() })
    }

    /// A lone name in lower case is a variable or the like, even if a module has that name too.
    fn note(&mut self, path: Segments) {
        if path.len() > 1 || path[0].starts_with(char::is_uppercase) {
            self.module().named.insert(path);
        }
    }

    fn import(&mut self, tree: &UseTree, prefix: &[String], is_reexport: bool) {
        let with = |name: &syn::Ident| if name == "self" { prefix.to_vec() } else { child(prefix, &name.to_string()) };
        let (name, path) = match tree {
            UseTree::Path(step) => {
                return self.import(&step.tree, &child(prefix, &step.ident.to_string()), is_reexport);
            }
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.import(tree, prefix, is_reexport)),
            UseTree::Name(leaf) => (with(&leaf.ident).pop().unwrap(), with(&leaf.ident)),
            UseTree::Rename(leaf) => (leaf.rename.to_string(), with(&leaf.ident)),
            UseTree::Glob(_) => {
                assert!(!is_reexport, "{}: name each re-export, so that it can be followed", self.file);
                ("*".to_owned(), prefix.to_vec())
            }
        };
        if !is_reexport {
            self.module().named.insert(path.clone());
        }
        self.module().imports.insert(name, path);
    }

    /// The path from the crate's root to where something is defined. None for other crates' and local names.
    fn resolve(&self, from: &[String], path: &[String]) -> Option<Segments> {
        let mut at = from.to_vec();
        for (index, name) in path.iter().enumerate() {
            let Some(module) = self.modules.get(&at) else { break };
            match (name.as_str(), module.imports.get(name)) {
                ("crate", _) => at.clear(),
                ("self", _) => {}
                ("super", _) => drop(at.pop()),
                // A function can have the name of the module that it is re-exported from.
                (_, import)
                    if self.modules.contains_key(&child(&at, name)) && (import.is_none() || index + 1 < path.len()) =>
                {
                    at.push(name.clone());
                }
                (_, Some(import)) if import[0] != *name || self.modules.contains_key(&child(&at, name)) => {
                    at = self.resolve(&at, import)?;
                }
                (_, None) if index > 0 => at.push(name.clone()),
                _ => return None,
            }
        }
        Some(at)
    }

    fn file_of(&self, path: &[String]) -> Option<&String> {
        let module = self.modules.get(path).or_else(|| self.modules.get(path.split_last()?.1))?;
        Some(&module.file)
    }
}

impl Visit<'_> for Scan {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(module) if is_for_tests(&module.attrs) => {
                self.test_modules.push(child(&self.at, &module.ident.to_string()));
            }
            Item::Mod(module) if module.content.is_some() => {
                self.at.push(module.ident.to_string());
                self.module();
                visit::visit_item_mod(self, module);
                self.at.pop();
            }
            _ if is_for_tests(attributes(item)) => {}
            Item::Use(import) => self.import(&import.tree, &[], !matches!(import.vis, syn::Visibility::Inherited)),
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        if !matches!(item, ImplItem::Fn(method) if is_for_tests(&method.attrs)) {
            visit::visit_impl_item(self, item);
        }
    }

    /// `pub(super)` uses nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.note(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// A macro's input has no syntax tree, so its paths are found in its text.
    fn visit_macro(&mut self, call: &syn::Macro) {
        static STRING_OR_PATH: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"(?s)"(?:\\.|[^"\\])*"|(\w+(?: ?:: ?\w+)*)"#).unwrap());
        for path in STRING_OR_PATH.captures_iter(&call.tokens.to_string()).filter_map(|found| found.get(1)) {
            self.note(path.as_str().split("::").map(|name| name.trim().to_owned()).collect());
        }
        visit::visit_macro(self, call);
    }
}

fn child(parent: &[String], name: &str) -> Segments {
    [parent, &[name.to_owned()]].concat()
}

fn attributes(item: &Item) -> &[Attribute] {
    match item {
        Item::Const(item) => &item.attrs,
        Item::Enum(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Macro(item) => &item.attrs,
        Item::Static(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Trait(item) => &item.attrs,
        Item::Type(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => &[],
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let mut conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    conditions.any(|condition| condition.parse_args::<syn::Ident>().is_ok_and(|name| name == "test"))
}
