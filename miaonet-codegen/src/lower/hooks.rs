//! The functions that users supply, for what is Rust code in the declaration.

use super::body::{Body, joined};
use super::build::UNIT;
use super::types::short_name;
use crate::plan::{Expr, ExprKind, Hook, HookId, Purpose, Side, Stmt, Ty};
use crate::print::{Names, snake};
use miaonet_schema::layout::{self, Formula};

/// A hook, and what to call it with.
pub struct Request {
    /// What tells it from others that take and give the same types.
    pub identity: String,
    pub name: String,
    pub doc: Vec<String>,
    pub args: Vec<(String, Expr)>,
    pub returns: Option<Ty>,
    pub takes_io: bool,
    pub purpose: Purpose,
}

impl Request {
    pub fn new(name: String, identity: &str, doc: String, returns: Option<Ty>) -> Self {
        Self {
            identity: format!("{name} {identity}"),
            name,
            doc: vec![doc],
            args: Vec::new(),
            returns,
            takes_io: false,
            purpose: Purpose::Other,
        }
    }

    pub fn with(mut self, name: &str, value: &Expr) -> Self {
        self.args.push((name.into(), value.clone()));
        self
    }
}

impl<'t> Body<'_, 't> {
    /// `decode_NAME` or `encode_NAME`, for the Rust item at `path`.
    pub fn sided_name(&self, path: &str) -> String {
        format!(
            "{}_{}",
            if self.is_reading() { "decode" } else { "encode" },
            snake(&short_name(path))
        )
    }

    pub fn call_hook(&mut self, name: &str, request: Request) -> Expr {
        let Request { identity, name: wanted, doc, args, returns, takes_io, purpose } = request;
        let mut names = Names::default();
        let params: Vec<_> = args
            .iter()
            .map(|(name, value)| (names.claim_numbered(&snake(name)), widest(&value.ty)))
            .collect();
        let key = format!(
            "{identity} {:?} {returns:?}",
            params.iter().map(|param| &param.1).collect::<Vec<_>>()
        );
        let (ty, io) = (returns.clone().unwrap_or(UNIT), takes_io.then_some(self.side));
        let shared = &mut *self.shared;
        let id = *shared.hook_ids.entry(key).or_insert_with(|| {
            shared.plan.hooks.push(Hook {
                name: shared.hook_names.claim_numbered(&wanted),
                doc,
                io,
                params,
                returns,
                purpose,
            });
            HookId(shared.plan.hooks.len() - 1)
        });
        self.end_run();
        self.label_all();
        let call =
            Expr { ty, kind: ExprKind::Hook(id, args.into_iter().map(|arg| arg.1).collect()) };
        if self.shared.plan[id].returns.is_some() {
            return self.bind(name, call);
        }
        self.emit(Stmt::Do(call));
        super::build::new(UNIT, Vec::new())
    }

    /// A hook for `formula`, which takes `first` and then what the formula mentions. `role` is what it gives.
    pub fn formula_request(
        &mut self,
        formula: &Formula,
        role: &str,
        first: Vec<(String, Expr)>,
        returns: Ty,
    ) -> Request {
        let (mut args, mut words) = (first, Vec::new());
        let own = args.len();
        for leaf in &formula.leaves {
            words.push(spelling(leaf));
            if !matches!(leaf.kind, layout::ExprKind::Const(_)) {
                let leaf = self.nearest_visible(leaf);
                if !args[own..].iter().any(|arg| arg.0 == spelling(leaf)) {
                    args.push((spelling(leaf), self.value(leaf)));
                }
            }
        }
        let rust = filled(formula.wording, &words);
        let is_a_path = !formula.text.contains(['(', '|', '{']);
        let place = joined(&[
            self.shared.plan.types[self.scope.id.0].name.clone(),
            self.scope.place.clone(),
        ]);
        let name = match formula.functions[..] {
            [function] if is_a_path => snake(&short_name(function)),
            _ => snake(&format!("{place} {role}")),
        };
        let doc = format!(
            "Gives the {role} of `{}`, as this Rust does: `{rust}`.",
            place.trim_end_matches('.')
        );
        let identity = format!("{rust} {:?}", formula.functions);
        Request { args, identity, ..Request::new(name, "", doc, Some(returns)) }
    }

    /// Refuses a value that the type's `validate` would.
    pub fn validate(&mut self, value: &Expr) {
        let Some(hook) = self.scope.of.validate else { return };
        let name = format!("validate_{}", snake(&self.shared.plan.types[self.scope.id.0].name));
        let doc = format!("Throws the wire error for a value that Rust's `{}` refuses.", hook.path);
        self.call_hook(
            "",
            Request {
                purpose: Purpose::Validate,
                ..Request::new(name, hook.path, doc, None).with("value", value)
            },
        );
    }

    /// Calls a codec, which is handed `value` if it is to write that.
    pub fn codec(&mut self, shape: &'t layout::Shape, value: Option<&Expr>) -> Expr {
        let layout::Shape::Custom { codec, layout, args, .. } = shape else {
            unreachable!("it is for codecs")
        };
        let verb = if self.side == Side::Read { "Reads" } else { "Writes" };
        let (doc, ty) =
            (format!("{verb} a value as Rust's `{}` does.", codec.path), self.shared.ty_of(shape));
        let mut request = Request::new(
            self.sided_name(codec.path),
            codec.path,
            doc,
            value.is_none().then_some(ty),
        );
        request.doc.extend(
            layout
                .map(|of| format!("On the wire it is a `{}`.", self.shared.plan.types[of.0].name)),
        );
        request.args.extend(value.map(|value| ("value".into(), value.clone())));
        request.args.extend(self.context.clone().map(|context| ("context".into(), context)));
        request.args.extend(self.handed(args).into_iter().map(|arg| ("arg".into(), arg)));
        self.call_hook(&self.hint(), Request { takes_io: true, ..request })
    }
}

/// A hook takes a union, whichever variant it is handed.
fn widest(ty: &Ty) -> Ty {
    if let Ty::Variant(of, _) = ty { Ty::Named(*of) } else { ty.clone() }
}

/// A leaf of a formula, as a reader would know it.
fn spelling(leaf: &layout::Expr) -> String {
    use layout::{ExprKind::*, Literal};

    match &leaf.kind {
        Field(_, name) | Arg(_, name) if name.trim_start_matches('_').parse::<usize>().is_ok() => {
            format!("field{}", name.trim_start_matches('_'))
        }
        Field(_, name) | Arg(_, name) => (*name).into(),
        Member(of, name) => format!("{}.{name}", spelling(of)),
        Const(constant) => match (&constant.value, &constant.debug) {
            (Literal::Int(value), _) if matches!(leaf.ty, layout::ValueType::Int(_)) => {
                value.to_string()
            }
            (_, Some(debug)) if debug != constant.text => {
                format!("{} /* {debug} */", constant.text)
            }
            _ => constant.text.into(),
        },
        Context => "context".into(),
        _ => "item".into(),
    }
}

/// `template`, with each `$n` as that of `words`.
fn filled(template: &str, words: &[String]) -> String {
    let numbered = |part: &str| {
        let mut pieces = part.split('$');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
            let word = piece[..piece.len() - rest.len()]
                .parse()
                .ok()
                .and_then(|index: usize| words.get(index));
            text + word.map_or("", String::as_str) + rest
        })
    };
    template.split("$$").map(numbered).collect::<Vec<_>>().join("$")
}
