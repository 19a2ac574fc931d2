//! `sample`: valid messages, as one side might send them.

use std::io::{BufWriter, Write};

use miaonet_schema::reflect::Value;

use super::Sampler;
use crate::filter::Filter;
use crate::print::write_hex;
use crate::pump::with_deep_stack;
use crate::root::Root;
use crate::{Error, Options, Tools};

/// After this many turns of every variant with nothing to print, the command gives up.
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
        let is_wanted = |root: &Root, value: &Value| {
            let directed = side.zip(root.variant_of(value));
            filter.admits(root, value)
                && directed.is_none_or(|(side, variant)| side.sends().is_among(variant.direction))
        };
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
                let sampled = sampler.sample(|value| {
                    if !is_wanted(root, value) {
                        return Ok(None);
                    }
                    speaker.try_encode(root, value, &mut bytes)?;
                    Ok(Some(speaker.transition(root, || Some(value))))
                });
                match sampled {
                    Ok(Some(transition)) => {
                        write_hex(&bytes, &mut line, &mut out)?;
                        speaker.follow(transition);
                        (printed, fruitless) = (printed + 1, 0);
                    }
                    Ok(None) => {}
                    Err(error) => _ = defeat.get_or_insert(error.into()),
                }
            }
            out.flush().map_err(Error::Write)?;
            defeat.map_or(Ok(()), Err)
        })
    }
}
