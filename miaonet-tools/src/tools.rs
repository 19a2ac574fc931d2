//! A protocol that has been checked.

use miaonet_codegen::Language;
use miaonet_codegen::session::{Session, Way};
use miaonet_schema::Reference;
use miaonet_schema::layout::Table;

use crate::Error;
use crate::root::{Context, Root};

/// The commands of a [`Protocol`](crate::Protocol), as functions.
///
/// ```
/// use miaonet_schema::prelude::*;
/// use miaonet_tools::{Input, Options, Output, Protocol};
///
/// #[derive(Packet)]
/// struct Login {
///     id: u8,
/// }
///
/// let (tools, mut json) = (Protocol::of::<Login>("accounts").tools()?, Vec::new());
/// tools.decode(&Options::default(), Input::Hex, Output::Json, &b"07"[..], &mut json)?;
/// assert_eq!(json, b"{\"packet\":\"Login\",\"id\":null,\"value\":{\"id\":7}}\n");
/// # Ok::<(), miaonet_tools::Error>(())
/// ```
#[derive(Clone)]
pub struct Tools {
    pub(crate) name: &'static str,
    pub(crate) title: Option<String>,
    pub(crate) roots: Vec<Root>,
    pub(crate) session: Session,
    /// For each of the session's states and each way, an index in `roots`.
    pub(crate) state_roots: Vec<[Option<usize>; 2]>,
    pub(crate) contexts: [Context; 2],
    pub(crate) hooks: Vec<(Language, String)>,
    pub(crate) limit: Option<usize>,
}

impl Tools {
    /// The same, with only the type of this name, which travels both ways: `--type`.
    ///
    /// # Errors
    /// If no type has that name, or several do.
    pub fn with_type(mut self, name: &str) -> Result<Self, Error> {
        let names = self.roots.iter().enumerate();
        let names = names.flat_map(|(index, root)| [(root.name, index), (root.layout.name, index)]);
        let root = self.roots.swap_remove(choose("type", name, names.collect())?);
        let Session { states, usual, .. } = Session::of(root.layout);
        let session = Session { states, usual, ..self.session };
        Ok(Self {
            title: None,
            roots: vec![root],
            session,
            state_roots: vec![[Some(0); 2]],
            ..self
        })
    }

    /// The reference of all its types, with the usual state's first.
    pub fn reference(&self) -> Reference {
        let mut roots: Vec<_> = self.roots.iter().enumerate().collect();
        roots.sort_by_key(|&(index, _)| {
            !self.state_roots[self.session.usual].contains(&Some(index))
        });
        let page = roots.iter().fold(None, |page, (_, root)| Some((root.document)(page)));
        let page = page.expect("a protocol has a type");
        match &self.title {
            Some(title) => page.titled(title),
            None => page,
        }
    }

    /// The layout of all its types.
    pub fn layout(&self) -> Table {
        Table::of(self.roots.iter().map(|root| root.layout))
    }

    pub(crate) fn root(&self, state: usize, way: Way) -> Option<&Root> {
        Some(&self.roots[self.state_roots[state][way as usize]?])
    }
}

/// The one of `choices` that has this name. Letter case counts only where it tells two apart.
pub(crate) fn choose<T: Ord + Copy>(
    kind: &str,
    name: &str,
    mut choices: Vec<(&str, T)>,
) -> Result<T, Error> {
    choices.sort_unstable();
    choices.dedup();
    let has_exact = choices.iter().any(|choice| choice.0 == name);
    let matches = |own: &str| own == name || !has_exact && own.eq_ignore_ascii_case(name);
    match choices.iter().filter(|choice| matches(choice.0)).collect::<Vec<_>>()[..] {
        [(_, only)] => Ok(*only),
        [] => {
            let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            Err(Error::Usage(format!("no {kind} is named {name}: there is {}", names.join(", "))))
        }
        _ => Err(Error::Usage(format!("more than one {kind} is named {name}"))),
    }
}
