//! The names of a package, which all of its files agree on.

use super::recursion::recursive_functions;
use crate::plan::{FunctionId, Kind, Member, Op, Plan, Side, TypeId};
use crate::print::{Members, Names, camel, header, is_listed, pascal, shouty, snake};
use crate::{Error, File, Generator};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};

pub const KEYWORDS: &str = "abstract assert boolean break byte case catch char class const continue \
    default do double else enum extends false final finally float for goto if implements import \
    instanceof int interface long native new null package private protected public return short \
    static strictfp super switch synchronized this throw throws transient true try void volatile while";

/// The methods of `Object` that take nothing, which no accessor may hide.
const OBJECT_METHODS: &str = "clone finalize getClass hashCode notify notifyAll toString wait";

/// The static fields that a type may have of its own.
pub const OWN_CONSTANTS: &str = "CODEC BY_ID";

pub struct Package<'p> {
    pub plan: &'p Plan,
    pub name: String,
    pub has_netty: bool,
    /// Whether any writer may take bytes back.
    pub retracts: bool,
    /// Whether any hook is handed the reader.
    pub has_reading_hooks: bool,
    /// For each function, whether it may come to call itself.
    pub recurses: Vec<bool>,
    /// The method of each hook.
    pub hooks: Vec<String>,
    /// The constant of `Crc` for each of the plan's.
    pub crcs: Vec<String>,
    /// The accessors of each record, foreign type and variant.
    pub members: Members,
    /// The sizes of the tuples that have been printed.
    pub tuples: RefCell<BTreeSet<usize>>,
    protocol: &'p str,
    /// The top-level classes, whose files must differ in more than letter case.
    classes: RefCell<Names>,
    codecs: Vec<String>,
    functions: Vec<Vec<FunctionId>>,
    function_names: Vec<String>,
    variants: Vec<Vec<String>>,
    declared: HashSet<&'p str>,
}

impl<'p> Package<'p> {
    pub fn new(plan: &'p Plan, generator: &'p Generator) -> Result<Self, Error> {
        let mut classes = Names::ignoring_case("");
        plan.types.iter().for_each(|ty| _ = classes.claim(&ty.name));
        let codecs = plan.types.iter().map(|ty| classes.claim(&format!("{}Codec", ty.name)));
        let mut hooks = Names::new(KEYWORDS).reserving(OBJECT_METHODS).reserving("equals");
        let mut crcs = Names::new("CRC32 CRC32C");
        let mut package = Self {
            plan,
            name: package_name(generator)?,
            has_netty: generator.netty,
            retracts: plan.uses(|op| op == Op::UnlessLast),
            has_reading_hooks: plan.hooks.iter().any(|hook| hook.io == Some(Side::Read)),
            recurses: recursive_functions(plan),
            hooks: plan.hooks.iter().map(|hook| hooks.claim(&camel(&hook.name))).collect(),
            crcs: plan.crcs.iter().map(|crc| crcs.claim(&shouty(crc.name))).collect(),
            members: Members::new(plan, |_, members| member_names(members)),
            tuples: RefCell::default(),
            protocol: &generator.name,
            codecs: codecs.collect(),
            classes: RefCell::new(classes),
            functions: vec![Vec::new(); plan.types.len()],
            function_names: Vec::new(),
            variants: Vec::new(),
            declared: plan.types.iter().map(|ty| ty.name.as_str()).collect(),
        };
        plan.type_ids().for_each(|id| package.name_variants(id));
        let mut methods = vec![Names::new("read write"); plan.types.len()];
        for (index, function) in plan.functions.iter().enumerate() {
            package.functions[function.owner.0].push(FunctionId(index));
            package.function_names.push(methods[function.owner.0].claim(&camel(&function.name)));
        }
        Ok(package)
    }

    fn name_variants(&mut self, id: TypeId) {
        let ty = &self.plan[id];
        let is_enum = matches!(ty.kind, Kind::Enum { .. });
        let (mut names, styled): (_, fn(&str) -> String) = if is_enum {
            (Names::new(OWN_CONSTANTS), shouty)
        } else {
            // Each becomes a file, and would hide a class that the union's own methods call.
            let hidden = format!("{} {} Wire WireNetty", ty.name, self.codecs[id.0]);
            (Names::ignoring_case(&hidden), pascal)
        };
        self.variants.push(ty.variants().iter().map(|it| names.claim(&styled(it.name))).collect());
    }

    /// The class that holds the functions of a type.
    pub fn codec(&self, id: TypeId) -> &str {
        &self.codecs[id.0]
    }

    pub fn functions(&self, id: TypeId) -> &[FunctionId] {
        &self.functions[id.0]
    }

    /// The name of a function, within the class of its owner.
    pub fn function_name(&self, id: FunctionId) -> &str {
        &self.function_names[id.0]
    }

    /// The constants of an enum, or the nested records of a union.
    pub fn variants(&self, id: TypeId) -> &[String] {
        &self.variants[id.0]
    }

    pub fn claim_class(&self, wanted: &str) -> String {
        self.classes.borrow_mut().claim(wanted)
    }

    /// Whether a user's type hides the class `name` of `java.lang`, or would be hidden by importing it.
    pub fn declares(&self, name: &str) -> bool {
        self.declared.contains(name)
    }

    /// The generated file of `class`. `text` is all that follows the package's line.
    pub fn file(&self, class: &str, text: &str) -> File {
        let text = format!("// {}\npackage {};\n\n{text}", header(self.protocol), self.name);
        File { path: self.path(class), text, is_stub: false }
    }

    pub fn path(&self, class: &str) -> String {
        format!("{}/{class}.java", self.name.replace('.', "/"))
    }
}

fn member_names(members: &[Member]) -> Vec<String> {
    let mut names = Names::new(KEYWORDS)
        .reserving(OBJECT_METHODS)
        .reserving("toBytes variantId variantIndex builder toBuilder");
    members.iter().map(|member| names.claim(&camel(&member.name))).collect()
}

fn package_name(generator: &Generator) -> Result<String, Error> {
    let Some(namespace) = &generator.namespace else {
        return Ok(Names::new(KEYWORDS).reserving("java").claim(&snake(&generator.name)));
    };
    let is_identifier = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphabetic())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !is_listed(part, KEYWORDS)
    };
    let reason = if !namespace.split('.').all(is_identifier) {
        "a Java package is identifiers between dots, such as `com.example.chat`, and has no keyword"
    } else if namespace.split('.').next() == Some("java") {
        "Java keeps the packages under `java` for itself"
    } else {
        return Ok(namespace.clone());
    };
    Err(Error::BadName { name: namespace.clone(), reason })
}
