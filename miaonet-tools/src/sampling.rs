//! `sample`: valid messages, as one side might send them.

use std::io::{BufWriter, Write};

use miaonet_schema::reflect::Value;

use crate::print::{Filter, write_hex};
use crate::pump::with_deep_stack;
use crate::sample::Sampler;
use crate::{Error, Options, Tools};

/// How often each variant may come up unwanted, or fail, before there is taken to be no other.
const ROUNDS: usize = 16;

impl Tools {
    /// Prints `count` valid messages as lines of hex, which [`decode`](Self::decode) reads with the
    /// same options. The same seed gives the same messages.
    ///
    /// # Errors
    /// If writing fails, or if a hook refuses every sample of some packet. The others are printed.
    pub fn sample(
        &self,
        options: &Options,
        count: u64,
        seed: u64,
        writer: impl Write + Send,
    ) -> Result<(), Error> {
        let course = self.course(options)?;
        let (mut speaker, filter) = (course.lone_speaker(options)?, Filter::new(self, options)?);
        let side = options.handshake.or(options.from);
        with_deep_stack(move || {
            let mut samplers: Vec<_> = self.state_roots.iter().map(|_| None).collect();
            let (mut out, mut line, mut bytes) = (BufWriter::new(writer), Vec::new(), Vec::new());
            let (mut printed, mut fruitless, mut defeat) = (0, 0, None);
            while printed < count {
                let root = speaker.root()?;
                if fruitless == ROUNDS * root.variants().len().max(1) {
                    let none =
                        || Error::Usage(format!("the options leave no packet of {}", root.name));
                    defeat.get_or_insert_with(none);
                    break;
                }
                fruitless += 1;
                let sampler =
                    samplers[speaker.state].get_or_insert_with(|| Sampler::new(root.ty, seed));
                let sampled = sampler.sample(|value: &Value| {
                    let mut context = speaker.context().clone();
                    bytes.clear();
                    (root.encode)(value, &mut context, &mut bytes)
                        .map(|()| (value.clone(), context))
                });
                let (value, context) = match sampled {
                    Ok(sampled) => sampled,
                    Err(error) => {
                        defeat.get_or_insert(error.into());
                        continue;
                    }
                };
                let directed = side.zip(root.variant_of(&value));
                if filter.admits(root, &value)
                    && directed
                        .is_none_or(|(side, variant)| side.sends().is_among(variant.direction))
                {
                    write_hex(&bytes, &mut line, &mut out)?;
                    *speaker.context() = context;
                    speaker.follow(speaker.transition(root, || Some(&value)));
                    (printed, fruitless) = (printed + 1, 0);
                }
            }
            out.flush().map_err(Error::Write)?;
            defeat.map_or(Ok(()), Err)
        })
    }
}
