//! Generates `calls.d.ts`, through which `tsc` holds the script to the types that the service sends and reads.

use std::{any::TypeId, collections::BTreeMap, env, fs};

use ts_rs::{Config, TS, TypeVisitor};

use super::{ScriptCall, Signal, capture, input, locate, pointer, read, secret, sweep, tab, verdict, watch};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/page/script/calls.d.ts");
const REFRESH: &str = "UPDATE_CALLS=1 cargo test --bin tabyard declarations";

#[test]
fn the_committed_file_is_current() {
    let generated = generate();
    if env::var_os("UPDATE_CALLS").is_some() {
        fs::write(FILE, &generated).unwrap();
    }
    assert!(fs::read_to_string(FILE).unwrap() == generated, "calls.d.ts is stale. Run: {REFRESH}");
}

fn generate() -> String {
    let config = Config::new().with_large_int("number");
    let mut declarations = Declarations { config, calls: BTreeMap::new(), types: BTreeMap::new() };
    let modules = [
        capture::declare,
        input::declare,
        locate::declare,
        pointer::declare,
        read::declare,
        secret::declare,
        sweep::declare,
        tab::declare,
        verdict::declare,
        watch::declare,
    ];
    for declare in modules {
        declare(&mut declarations);
    }
    declarations.visit::<Signal>();

    let calls: String = declarations.calls.into_values().collect();
    let types: String = declarations.types.into_values().map(|(_, text)| format!("\n{text}\n")).collect();
    let file = format!(
        "// Generated from the .rs files beside it by: {REFRESH}\n\nexport interface Calls {{\n{calls}}}\n{types}"
    );
    file.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

pub(super) struct Declarations {
    config: Config,
    /// The members of `Calls`, by name.
    calls: BTreeMap<&'static str, String>,
    /// Each declaration by its name, with the Rust type that it is made from.
    types: BTreeMap<String, (TypeId, String)>,
}

impl Declarations {
    pub(super) fn add_call<Call: ScriptCall<Reply: TS> + TS + 'static>(&mut self, has_element: bool) {
        let request = format!("{}Request", Call::ident(&self.config));
        let id = if has_element { "{ id: number } & " } else { "" };
        self.add_type::<Call>(&request, &format!("type {request} = {id}{};", Call::inline(&self.config)));
        Call::visit_dependencies(self);
        self.visit::<Call::Reply>();

        let gives_nothing = TypeId::of::<Call::Reply>() == TypeId::of::<()>();
        let reply = if gives_nothing { "void".to_owned() } else { Call::Reply::name(&self.config) };
        let member = format!("  {}: {{ request: {request}; reply: {reply} }};\n", Call::NAME);
        assert!(self.calls.insert(Call::NAME, member).is_none(), "two calls are named {}", Call::NAME);
    }

    fn add_type<T: TS + 'static + ?Sized>(&mut self, name: &str, declaration: &str) {
        let source = TypeId::of::<T::WithoutGenerics>();
        let text = format!("{}export {declaration}", T::docs().unwrap_or_default());
        let earlier = self.types.insert(name.to_owned(), (source, text));
        assert!(earlier.is_none_or(|(other, _)| other == source), "two types are named {name}");
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        // Only a derived type has a path. The others, such as lists, need no declaration.
        if T::output_path().is_some() {
            let name = T::ident(&self.config);
            let is_new = !self.types.contains_key(&name);
            self.add_type::<T>(&name, &T::decl(&self.config));
            if is_new {
                T::visit_dependencies(self);
            }
        }
    }
}
