//! Calls the generator on the suites.

use anyhow::{Context, Result, bail};
use corpus::{Root, Suite};
use miaonet_codegen::{Generator, Language};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Options {
    language: Target,
    folder: PathBuf,
    suite: Option<String>,
    /// Gives Java types methods for Netty's `ByteBuf`.
    #[arg(long)]
    netty: bool,
    /// A hooks file that is filled in, to generate in place of the stub.
    #[arg(long, requires = "suite")]
    hooks: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    Csharp,
    Java,
    Typescript,
    Wireshark,
}

pub fn generator<'a>(suite: &Suite, roots: impl IntoIterator<Item = &'a Root>) -> Generator {
    Generator::new(suite.name, roots.into_iter().map(|root| root.layout))
}

pub fn run(options: &Options) -> Result<()> {
    for suite in crate::suites(options.suite.as_slice())? {
        let own = if options.suite.is_some() { "" } else { suite.name };
        write(suite, options, &options.folder.join(own))?;
    }
    Ok(())
}

fn write(suite: &Suite, options: &Options, folder: &Path) -> Result<()> {
    let language = match options.language {
        Target::Csharp => Language::CSharp,
        Target::Java => Language::Java,
        Target::Typescript => Language::TypeScript,
        Target::Wireshark => Language::Wireshark,
    };
    let roots = (suite.roots)();
    let mut whole = generator(suite, &roots).netty(options.netty);
    if let Some(path) = &options.hooks {
        let hooks = fs::read_to_string(path).with_context(|| path.display().to_string())?;
        whole = whole.hooks(language, hooks);
    }
    let files = match whole.generate(language) {
        Ok(files) => files,
        Err(error) => {
            let alone =
                roots.iter().filter_map(|root| generator(suite, [root]).generate(language).err());
            alone.for_each(|error| eprintln!("{error}"));
            bail!("{}: {error}", suite.name);
        }
    };
    for file in files {
        let path = folder.join(file.path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(&path, file.text).with_context(|| path.display().to_string())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use miaonet_schema::layout::{ExprKind, Step};

    /// Otherwise that suite would test the hooks of a part, and not the generator's expressions.
    #[test]
    fn no_expression_among_the_edges_is_a_hook() {
        let edges = corpus::SUITES.iter().find(|suite| suite.name == "edges").unwrap();
        let mut hooks = Vec::new();
        for root in (edges.roots)() {
            for step in &root.layout.table().root().steps {
                let formulas = match step {
                    Step::Let { formula, .. } => std::slice::from_ref(formula),
                    Step::Field(field) => &field.args,
                    _ => &[],
                };
                let own = formulas.iter().filter(|it| matches!(it.expr.kind, ExprKind::Hook));
                hooks.extend(own.map(|formula| (root.layout.name, formula.text)));
            }
        }
        // The layout has no empty container, which the generator knows by its text.
        assert_eq!(hooks, [("Dropped", "Vec::new()")]);
    }
}
