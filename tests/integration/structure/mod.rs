//! The shape of `src/`: folders in layers, and files that can be read one after another.

mod sources;

use std::collections::BTreeSet;

use self::sources::{Sources, Uses};
use crate::support::project_path;

/// From the top. A folder may use those of its own layer and below.
const LAYERS: &[&[&str]] = &[
    &["main.rs"],
    &["cli"],
    &["api"],
    &["dashboard"],
    &["tools"],
    &["node"],
    &["session"],
    &["context"],
    &["page"],
    &["browser"],
    &["net", "auth", "store", "cdp", "extract", "secret"],
    &["account.rs", "budget.rs", "heavy.rs", "redact"],
    &["contract", "keys.rs"],
];

/// The files of each cycle that is meant, in order of name, and why it is.
const INHERENT_CYCLES: &[(&[&str], &str)] = &[];

#[test]
fn no_files_form_a_cycle() {
    let found = cycles(&sources::uses(&sources::read(&project_path("src"))));
    let is_inherent = |cycle: &Uses| INHERENT_CYCLES.iter().any(|(files, _)| cycle.keys().eq(*files));
    let lines = |cycle: &Uses| cycle.iter().map(|(file, used)| format!("  {file} uses {used:?}\n")).collect();
    let unexplained: Vec<String> = found.iter().filter(|cycle| !is_inherent(cycle)).map(lines).collect();
    assert!(unexplained.is_empty(), "each of these is a cycle:\n{}", unexplained.join("\n"));
    for (files, reason) in INHERENT_CYCLES {
        assert!(found.iter().any(|cycle| cycle.keys().eq(*files)), "{files:?} are no cycle any more ({reason})");
    }
}

#[test]
fn no_folder_uses_one_above_it() {
    let upward = upward_uses(&sources::uses(&sources::read(&project_path("src"))));
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn the_checks_see_through_reexports_and_macros_and_leave_tests_out() {
    let files = [
        ("main.rs", "mod net; mod page;"),
        ("net/mod.rs", "mod a; mod b; mod c; #[cfg(test)] mod tests; pub use a::A; pub use b::{B as Bee, b};"),
        ("net/a.rs", "use super::Bee; pub(super) struct A(Bee); #[cfg(test)] use super::c::C;"),
        ("net/b.rs", "pub struct B; pub fn b() { dbg!(crate::net::A::new(), \"super::c::C\"); }"),
        ("net/c.rs", "use crate::page; pub struct C(super::A, page::Tab);"),
        ("net/tests.rs", "use crate::page::Tab;"),
        ("page/mod.rs", "mod tab; pub use tab::Tab;"),
        ("page/tab.rs", "pub struct Tab; fn open() { crate::net::b() }"),
    ];
    let uses = sources::uses(&Sources::from(files.map(|(name, text)| (name.to_owned(), text.to_owned()))));
    let found = cycles(&uses);
    assert_eq!(found.iter().map(|cycle| cycle.keys().collect()).collect::<Vec<Vec<_>>>(), [["net/a.rs", "net/b.rs"]]);
    assert_eq!(upward_uses(&uses), ["net/c.rs uses page/mod.rs", "net/c.rs uses page/tab.rs"]);
    assert_eq!(Vec::from_iter(&uses["page/tab.rs"]), ["net/b.rs"]);
}

/// Each largest set of files that all lead to each other, with the uses among them.
fn cycles(uses: &Uses) -> BTreeSet<Uses> {
    let reach: Uses = uses.keys().map(|file| (file.clone(), reachable(uses, file))).collect();
    let cycle_of = |file: &String| {
        let members: BTreeSet<_> = reach[file].iter().filter(|other| reach[*other].contains(file)).cloned().collect();
        members.iter().map(|member| (member.clone(), &uses[member] & &members)).collect::<Uses>()
    };
    uses.keys().map(cycle_of).filter(|cycle| !cycle.is_empty()).collect()
}

fn reachable(uses: &Uses, start: &str) -> BTreeSet<String> {
    let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(&uses[start]));
    while let Some(file) = pending.pop() {
        if reached.insert(file.clone()) {
            pending.extend(&uses[file]);
        }
    }
    reached
}

fn upward_uses(uses: &Uses) -> Vec<String> {
    let pairs = uses.iter().flat_map(|(file, used)| used.iter().map(move |used| (file, used)));
    pairs.filter(|(file, used)| depth(used) < depth(file)).map(|(file, used)| format!("{file} uses {used}")).collect()
}

fn depth(file: &str) -> usize {
    let folder = file.split('/').next().unwrap();
    LAYERS.iter().position(|layer| layer.contains(&folder)).unwrap_or_else(|| panic!("{folder} is in no layer"))
}
