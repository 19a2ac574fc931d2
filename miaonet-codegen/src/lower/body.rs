//! A function that is being made: its blocks, its locals, and the path that its errors have.

use super::Lowering;
use super::build::{UNIT, text};
use super::cursor::Run;
use super::int::Group;
use super::notes::Site;
use super::ranged::{Ranged, range_of};
use super::steps::Scope;
use crate::plan::*;
use miaonet_schema::layout::IntType;
use num_bigint::BigInt;

/// What stands for a loop's index in a label.
pub const INDEX: &str = "[#]";

pub struct Body<'l, 't> {
    pub shared: &'l mut Lowering<'t>,
    pub side: Side,
    pub locals: Vec<Local>,
    /// The open blocks, from the outside in.
    pub blocks: Vec<Block>,
    pub indexes: Vec<LocalId>,
    pub path: Vec<String>,
    /// The label in force, unless that depends on the way here.
    label: Option<String>,
    pub run: Option<Run>,
    pub group: Option<Group>,
    pub context: Option<Expr>,
    pub scope: Scope<'t>,
    pub site: Site,
    /// Whether the code will be thrown away, and only the ranges of numbers are wanted.
    pub is_trial: bool,
}

pub fn joined(segments: &[String]) -> String {
    segments.iter().fold(String::new(), |path, segment| {
        let dot = if path.is_empty() || segment.starts_with('[') { "" } else { "." };
        path + dot + segment
    })
}

impl<'l, 't> Body<'l, 't> {
    pub fn new(shared: &'l mut Lowering<'t>, side: Side, scope: Scope<'t>) -> Self {
        Self {
            shared,
            side,
            is_trial: false,
            locals: Vec::new(),
            blocks: vec![Block::new()],
            indexes: Vec::new(),
            path: Vec::new(),
            label: Some(String::new()),
            run: None,
            group: None,
            context: None,
            site: Site::of_type(scope.of),
            scope,
        }
    }

    pub fn is_reading(&self) -> bool {
        self.side == Side::Read
    }

    /// Refuses the declaration, and gives a stand-in of the type `ty`.
    pub fn refuse(&mut self, what: impl Into<String>, ty: Ty) -> Expr {
        let place = joined(&[self.scope.of.name.into(), joined(&self.path)]);
        self.shared.refuse(place.trim_end_matches('.').into(), what);
        self.variable("refused", ty).1
    }

    pub fn emit(&mut self, stmt: Stmt) {
        // What follows a way out must not be read before it.
        if matches!(stmt, Stmt::Break | Stmt::Return(_))
            || self.is_reading() && matches!(stmt, Stmt::Fail(_))
        {
            self.end_run();
        }
        if let Stmt::Set(local, _) = stmt {
            self.locals[local.0].is_mutable = true;
        }
        self.blocks.last_mut().expect("a block is open").push(stmt);
    }

    /// A local that nothing declares yet, and its value.
    pub fn variable(&mut self, name: &str, ty: Ty) -> (LocalId, Expr) {
        let id = LocalId(self.locals.len());
        self.locals.push(Local { name: name.into(), ty: ty.clone(), is_mutable: false });
        (id, Expr { ty, kind: ExprKind::Local(id) })
    }

    /// A local that starts as `value`, and may be set again.
    pub fn mutable(&mut self, name: &str, value: Expr) -> (LocalId, Expr) {
        let local = self.variable(name, value.ty.clone());
        self.emit(Stmt::Let(local.0, value));
        local
    }

    /// Evaluates `value` here, and only once.
    pub fn bind(&mut self, name: &str, value: Expr) -> Expr {
        use ExprKind::*;

        match &value.kind {
            Local(_) | Bool(_) | Int(_) | Float(_) | Text(_) | Bytes(_) | Constant(_) => value,
            New(_) if value.ty == UNIT => value,
            _ => self.mutable(name, value).1,
        }
    }

    /// Likewise. A conversion costs nothing, so it is left outside.
    pub fn bind_number(&mut self, name: &str, value: &Ranged) -> Ranged {
        match &value.expr.kind {
            ExprKind::Convert(inner)
                if matches!(inner.kind, ExprKind::Local(_)) && inner.ty.num().is_some() =>
            {
                value.clone()
            }
            _ => Ranged { expr: self.bind(name, value.expr.clone()), ..value.clone() },
        }
    }

    /// A name for the value at hand.
    pub fn hint(&self) -> String {
        match self.path.last() {
            Some(last) if last.starts_with('[') => "item".into(),
            Some(last) if last.starts_with(|c: char| c.is_ascii_digit()) => "item".into(),
            Some(last) => last.clone(),
            None => "value".into(),
        }
    }

    /// Binds the value at hand.
    pub fn named(&mut self, value: Expr) -> Expr {
        self.bind(&self.hint(), value)
    }

    /// Makes each branch of a choice, with `make` and its number.
    pub fn branches<T>(
        &mut self,
        count: usize,
        mut make: impl FnMut(&mut Self, usize) -> T,
    ) -> Vec<(Block, T)> {
        let (before, mut after) = (self.label.clone(), Vec::new());
        let branches = (0..count).map(|number| {
            self.label.clone_from(&before);
            self.blocks.push(Block::new());
            let result = make(self, number);
            self.end_inner_run();
            let block = self.blocks.pop().expect("it was pushed");
            if !diverges(&block) {
                after.push(self.label.take());
            }
            (block, result)
        });
        let branches = branches.collect();
        after.dedup();
        self.label = after.pop().filter(|_| after.is_empty()).flatten();
        branches
    }

    /// `make` is told which branch it makes.
    pub fn either(&mut self, condition: &Expr, mut make: impl FnMut(&mut Self, bool)) {
        if let Some(known) = condition.as_bool() {
            return make(self, known);
        }
        let mut branches =
            self.branches(2, |body, number| make(body, number == 0)).into_iter().map(|it| it.0);
        self.emit_if(
            condition,
            branches.next().unwrap_or_default(),
            branches.next().unwrap_or_default(),
        );
    }

    pub fn emit_if(&mut self, condition: &Expr, then: Block, otherwise: Block) {
        match (then.is_empty(), otherwise.is_empty()) {
            (true, true) => {}
            (true, false) => self.emit(Stmt::If(condition.not(), otherwise, then)),
            _ => self.emit(Stmt::If(condition.clone(), then, otherwise)),
        }
    }

    pub fn when(&mut self, condition: &Expr, mut make: impl FnMut(&mut Self)) {
        self.either(condition, |body, holds| {
            if holds {
                make(body);
            }
        });
    }

    /// Like [`either`](Self::either), for a value of the type `ty`.
    pub fn choose(
        &mut self,
        condition: &Expr,
        ty: &Ty,
        mut make: impl FnMut(&mut Self, bool) -> Expr,
    ) -> Expr {
        if let Some(known) = condition.as_bool() {
            return make(self, known);
        }
        let mut branches = self.branches(2, |body, number| make(body, number == 0));
        let ((mut otherwise, other_value), (mut then, value)) =
            (branches.remove(1), branches.remove(0));
        if then.is_empty() && otherwise.is_empty() {
            return Expr { ty: ty.clone(), ..condition.select(&value, &other_value) };
        }
        let (local, result) = self.variable(&self.hint(), ty.clone());
        self.locals[local.0].is_mutable = true;
        then.push(Stmt::Set(local, value));
        if otherwise.is_empty() && other_value.operands().is_empty() {
            self.emit(Stmt::Let(local, other_value));
        } else {
            self.emit(Stmt::Declare(local));
            otherwise.push(Stmt::Set(local, other_value));
        }
        self.emit_if(condition, then, otherwise);
        result
    }

    /// Makes the body of a loop.
    pub fn looped(&mut self, mut make: impl FnMut(&mut Self)) -> Block {
        self.end_run();
        let before = self.label.take();
        let (mut body, ()) = self.branches(1, |body, _| make(body)).remove(0);
        let mut labels = Vec::new();
        body.iter().for_each(|stmt| {
            stmt.walk(&mut |stmt| {
                labels.extend(if let Stmt::Label(label) = stmt {
                    Some(label.clone())
                } else {
                    None
                })
            })
        });
        labels.dedup();
        self.label = match &labels[..] {
            [] => before,
            // One label serves the whole loop.
            [only] => {
                remove_labels(&mut body);
                self.emit(Stmt::Label(only.clone()));
                Some(only.clone())
            }
            _ => None,
        };
        body
    }

    /// The index of a loop that starts here.
    pub fn index(&mut self) -> (LocalId, Expr) {
        let depth = self.path.iter().filter(|segment| *segment == INDEX).count();
        if self.indexes.len() == depth {
            let (local, _) = self.variable(["i", "j", "k"].get(depth).unwrap_or(&"index"), Ty::I32);
            self.locals[local.0].is_mutable = true;
            self.indexes.push(local);
        }
        (self.indexes[depth], Expr { ty: Ty::I32, kind: ExprKind::Local(self.indexes[depth]) })
    }

    /// Makes code for the part `segment` of the value at hand, or for that value if it is empty.
    pub fn within<T>(&mut self, segment: &str, make: impl FnOnce(&mut Self) -> T) -> T {
        if segment.is_empty() {
            return make(self);
        }
        self.path.push(segment.into());
        let result = make(self);
        self.path.pop();
        result
    }

    fn set_label(&mut self, label: String) {
        if self.label.as_ref() != Some(&label) {
            self.emit(Stmt::Label(label.clone()));
            self.label = Some(label);
        }
    }

    /// Puts the whole path in the label, before a call.
    pub fn label_all(&mut self) {
        self.set_label(joined(&self.path));
    }

    /// How much of the path must be in the label.
    pub fn labelled_len(&self) -> usize {
        self.path.iter().rposition(|segment| segment == INDEX).map_or(0, |last| last + 1)
    }

    /// The name for something that can fail here.
    pub fn name(&mut self) -> String {
        let len = self.labelled_len();
        self.set_label(joined(&self.path[..len]));
        joined(&self.path[len..])
    }

    /// The same, as an argument.
    pub fn name_arg(&mut self) -> Expr {
        text(self.name())
    }

    pub fn fail(&mut self, at: Option<&Expr>, message: &str, number: Option<&Ranged>) {
        let (name, at) = (self.name(), at.cloned().unwrap_or_else(|| self.position()));
        let number = number.filter(|_| message.contains("{}")).map(|number| number.expr.clone());
        self.emit(Stmt::Fail(Failure { name, at, message: message.into(), number }));
    }

    /// Fails if `condition` holds. `at` is the offset, unless that is the position.
    pub fn fail_if(
        &mut self,
        condition: &Expr,
        at: Option<&Expr>,
        message: &str,
        number: Option<&Ranged>,
    ) {
        if condition.as_bool() == Some(false) {
            return;
        }
        // Even a certain failure gets its branch, since code follows it.
        let mut branches = self.branches(2, |body, branch| {
            if branch == 0 {
                body.fail(at, message, number);
            }
        });
        self.emit(Stmt::If(condition.clone(), branches.remove(0).0, Block::new()));
    }

    /// Fails unless `value` is within the bounds that are given.
    pub fn require(
        &mut self,
        value: &Ranged,
        (least, most): (Option<BigInt>, Option<BigInt>),
        at: Option<&Expr>,
        message: &str,
    ) -> Ranged {
        let (least, most) =
            (least.unwrap_or(value.least.clone()), most.unwrap_or(value.most.clone()));
        if least <= value.least && value.most <= most {
            return value.clone();
        }
        let value = self.bind_number("number", value);
        let is_outside =
            value.is(Binary::Lt, least.clone()).or(&value.is(Binary::Gt, most.clone()));
        self.fail_if(&is_outside, at, message, Some(&value));
        let (least, most) = (least.max(value.least), most.min(value.most));
        if least > most { Ranged::constant(0) } else { Ranged::new(&value.expr, least, most) }
    }

    pub fn require_fit(
        &mut self,
        value: &Ranged,
        int: IntType,
        at: Option<&Expr>,
        message: &str,
    ) -> Ranged {
        let (least, most) = range_of(int);
        self.require(value, (Some(least), Some(most)), at, message)
    }
}

fn remove_labels(block: &mut Block) {
    block.retain(|stmt| !matches!(stmt, Stmt::Label(_)));
    block.iter_mut().flat_map(Stmt::blocks_mut).for_each(remove_labels);
}
