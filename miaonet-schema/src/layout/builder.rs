//! Gathers the definitions of a [`Table`](super::Table).

use super::syntax::Draft;
use super::typing::Typer;
use super::*;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::any::{TypeId, type_name};

/// A Rust type, and what it is if that could be seen where it was named.
#[derive(Clone)]
pub struct Probed {
    id: TypeId,
    name: &'static str,
    ty: Option<ValueType>,
}

impl Probed {
    pub fn new<T: ?Sized>(ty: Option<ValueType>) -> Self {
        Self { id: typeid::of::<T>(), name: type_name::<T>(), ty }
    }
}

/// A formula's place in its definition.
pub(crate) struct Site {
    pub variant: Option<usize>,
    pub step: usize,
    /// Its position among a field's `args`.
    pub arg: usize,
}

/// A definition that waits for all types to be known.
pub(crate) struct Unfinished {
    pub definition: Definition,
    pub formulas: Vec<(Site, Draft)>,
    pub arguments: Vec<Result<Probed, i128>>,
    pub args: Vec<(&'static str, Probed)>,
}

#[derive(Default)]
pub struct Builder {
    /// What each Rust type seen so far is. Its name would not do as a key: two can share one.
    known: BTreeMap<TypeId, ValueType>,
    /// How to define each derived type, in order of first mention. Waiting ends any recursion.
    mentioned: Vec<fn(&mut Self) -> Unfinished>,
}

impl Builder {
    pub(crate) fn mention<T>(&mut self, define: fn(&mut Self) -> Unfinished) -> TypeRef {
        if let Some(ValueType::Derived(known)) = self.known.get(&typeid::of::<T>()) {
            return *known;
        }
        let new = TypeRef(self.mentioned.len());
        self.known.insert(typeid::of::<T>(), ValueType::Derived(new));
        self.mentioned.push(define);
        new
    }

    /// Remembers what `T` is, for where generic code names it.
    pub(crate) fn meet<T>(&mut self, shape: &Shape) {
        if !matches!(shape.core(), Shape::Custom { .. }) {
            self.known.entry(typeid::of::<T>()).or_insert_with(|| shape.value_type());
        }
    }

    pub(crate) fn resolve(&self, probed: &Probed) -> ValueType {
        let known = probed.ty.as_ref().or_else(|| self.known.get(&probed.id));
        known.cloned().or_else(|| primitive(probed.id)).unwrap_or(ValueType::Foreign(probed.name))
    }

    pub(super) fn finish(mut self) -> Vec<Definition> {
        let (mut types, mut formulas) = (Vec::new(), Vec::new());
        while let Some(define) = self.mentioned.get(types.len()) {
            let Unfinished { definition, formulas: own, arguments, args } = define(&mut self);
            types.push(definition);
            formulas.push((own, arguments, args));
        }
        for (index, (formulas, arguments, args)) in formulas.into_iter().enumerate() {
            for (site, draft) in formulas {
                let formula = Typer::formula(&self, &types, draft);
                *types[index].formula_at(&site) = formula;
            }
            let argument = |argument: Result<Probed, i128>| {
                argument.map_or_else(Argument::Const, |ty| Argument::Type(self.resolve(&ty)))
            };
            let param = |(name, ty)| Param { name, ty: self.resolve(&ty) };
            types[index].arguments = arguments.into_iter().map(argument).collect();
            types[index].args = args.into_iter().map(param).collect();
        }
        types
    }
}

fn primitive(id: TypeId) -> Option<ValueType> {
    macro_rules! integers {
        ($($type:ty as $like:ty),*) => {
            [$((TypeId::of::<$type>(), ValueType::Int(IntType { bits: <$like>::BITS, signed: <$like>::MIN != 0 }))),*]
        };
    }

    let integers = integers!(
        u8 as u8,
        u16 as u16,
        u32 as u32,
        u64 as u64,
        u128 as u128,
        usize as u64,
        i8 as i8,
        i16 as i16,
        i32 as i32,
        i64 as i64,
        i128 as i128,
        isize as i64
    );
    let others = [
        (TypeId::of::<bool>(), ValueType::Bool),
        (TypeId::of::<char>(), ValueType::Char),
        (TypeId::of::<f32>(), ValueType::Float(32)),
        (TypeId::of::<f64>(), ValueType::Float(64)),
    ];
    integers.into_iter().chain(others).find(|known| known.0 == id).map(|known| known.1)
}

impl Definition {
    fn formula_at(&mut self, site: &Site) -> &mut Formula {
        let steps = site.variant.map_or(&mut self.steps, |index| &mut self.variants[index].steps);
        match &mut steps[site.step] {
            Step::Let { formula, .. } | Step::Checksum { sum: Sum::Own { formula, .. }, .. } => {
                formula
            }
            Step::Field(field) => &mut field.args[site.arg],
            _ => unreachable!("no other step has a formula"),
        }
    }
}

impl Formula {
    /// What stands in a formula's place until all types are known.
    pub(crate) const PENDING: Self = Self {
        expr: Expr { ty: ValueType::Bool, kind: ExprKind::Hook },
        text: "",
        wording: "",
        leaves: Vec::new(),
        functions: Vec::new(),
    };
}
