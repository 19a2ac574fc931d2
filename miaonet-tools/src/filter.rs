//! `--only` and `--except`.

use std::collections::BTreeSet;

use miaonet_schema::reflect::Value;

use crate::root::Root;
use crate::tools::choose;
use crate::{Error, Options, Tools};

/// A message goes by the name of its type and that of its variant.
pub(crate) struct Filter {
    only: BTreeSet<&'static str>,
    except: BTreeSet<&'static str>,
}

impl Filter {
    pub fn new(tools: &Tools, options: &Options) -> Result<Self, Error> {
        let known = || {
            let names = tools.roots.iter().flat_map(|root| {
                root.variants().iter().map(|variant| variant.name).chain([root.name])
            });
            names.map(|name| (name, name)).collect()
        };
        let resolve = |names: &[String]| {
            names
                .iter()
                .map(|name| choose("packet", name.trim(), known()))
                .collect::<Result<_, _>>()
        };
        Ok(Self { only: resolve(&options.only)?, except: resolve(&options.except)? })
    }

    pub fn is_empty(&self) -> bool {
        self.only.is_empty() && self.except.is_empty()
    }

    pub fn admits(&self, root: &Root, value: &Value) -> bool {
        let variant = root.variant_of(value).map_or(root.name, |variant| variant.name);
        let is_in = |names: &BTreeSet<_>| names.contains(variant) || names.contains(root.name);
        (self.only.is_empty() || is_in(&self.only)) && !is_in(&self.except)
    }
}
