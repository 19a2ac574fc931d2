//! Strings that are sent once, and then by number.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::Miao;
use crate::protocols::miaonet::Animation;
use crate::{DecodeAs, EncodeAs, Error, Input, Output, Packet, layout};

/// The strings that one direction of a connection knows. IDs start at 1.
///
/// Once a packet has been encoded with it, that packet must be sent, since later ones may use what
/// it defines. After an error the two ends may disagree, so close the connection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StringPool {
    texts: Vec<Arc<str>>,
    /// The first ID of each text, since a peer may define one twice.
    ids: BTreeMap<Arc<str>, u32>,
    new_strings: usize,
    new_bytes: usize,
}

impl StringPool {
    /// How many strings a connection may define.
    pub const MAX_NEW_STRINGS: usize = 4096;
    /// How many bytes those may have between them.
    pub const MAX_NEW_BYTES: usize = 1 << 20;
    /// How many bytes one may have.
    pub const MAX_STRING_BYTES: usize = 1024;

    /// What a release starts with after the empty string and the [animations](Animation::NAMES):
    /// sounds, and then the name of their one parameter.
    #[rustfmt::skip]
    pub const SOUNDS: [&str; 56] = [
        "footstep", "landing", "jump", "jump_assisted", "jump_wall_right",
        "jump_wall_left", "jump_climb_left", "jump_climb_right", "jump_super", "jump_superwall",
        "jump_superslide", "jump_special", "jump_dreamblock", "grab", "grab_letgo",
        "handhold", "stand", "climb_loop", "climb_ledge", "dash_red_left",
        "dash_red_right", "dash_pink_left", "dash_pink_right", "core_hair_charged", "predeath",
        "death", "revive", "campfire_sit", "campfire_stand", "dreamblock_enter",
        "dreamblock_travel", "dreamblock_exit", "mirrortemple_big_landing", "crystaltheo_lift", "crystaltheo_throw",
        "theo_collapse", "summit_flytonext", "summit_areastart", "summit_sit", "idle_scratch",
        "idle_sneeze", "idle_crackknuckles", "backpack_drop", "water_in", "water_out",
        "water_dash_in", "water_dash_out", "water_dash_gen", "water_move_shallow", "water_move_general",
        "energy_out_loop", "energy_recharged", "/game/general/assist_screenbottom", "/MiaoNet/player/revive", "/game/general/thing_booped",
        "surface_index",
    ];

    /// The 131 strings that a release of the mod starts with.
    pub fn new() -> Self {
        let mut pool = Self::empty();
        for text in [""].into_iter().chain(Animation::NAMES).chain(Self::SOUNDS) {
            pool.push(text.into());
        }
        pool
    }

    /// No strings, which is what a Debug build of the mod starts with.
    pub const fn empty() -> Self {
        Self { texts: Vec::new(), ids: BTreeMap::new(), new_strings: 0, new_bytes: 0 }
    }

    /// The string that has this ID.
    pub fn text(&self, id: u32) -> Option<&Arc<str>> {
        self.texts.get(usize::try_from(id.checked_sub(1)?).ok()?)
    }

    /// The ID that this string is sent as.
    pub fn id(&self, text: &str) -> Option<u32> {
        self.ids.get(text).copied()
    }

    /// The ID that the next new string gets.
    pub fn next_id(&self) -> u32 {
        self.texts.len() as u32 + 1
    }

    fn push(&mut self, text: Arc<str>) {
        let id = self.next_id();
        self.ids.entry(text.clone()).or_insert(id);
        self.texts.push(text);
    }

    fn define(&mut self, text: &Arc<str>) -> Result<(), Error> {
        if self.new_strings == Self::MAX_NEW_STRINGS {
            return Err(Error::custom("the string pool is full: it takes 4,096 new strings"));
        }
        if self.new_bytes + text.len() > Self::MAX_NEW_BYTES {
            return Err(Error::custom("the string pool is full: it takes 1 MiB of new text"));
        }
        self.new_strings += 1;
        self.new_bytes += text.len();
        self.push(text.clone());
        Ok(())
    }
}

impl Default for StringPool {
    fn default() -> Self {
        Self::new()
    }
}

/// A string as it is sent: its ID in the pool and, the first time, its text.
#[derive(Packet, Clone, Debug, PartialEq, Eq)]
#[packet(format = Miao)]
pub struct PooledString {
    /// An ID that the pool has, or the next one.
    #[packet(repr = u31, min = 1)]
    pub id: u32,
    /// What the ID stands for from here on.
    #[packet(slot(defines = u1), when = defines, max = StringPool::MAX_STRING_BYTES)]
    pub text: Option<Arc<str>>,
}

/// The codec that sends a string as a [`PooledString`].
pub struct Pooled;

#[diagnostic::do_not_recommend]
impl EncodeAs<StringPool> for Pooled {
    type Value = Arc<str>;

    fn encode(text: &Arc<str>, out: &mut Output<'_>, pool: &mut StringPool) -> Result<(), Error> {
        if let Some(id) = pool.id(text) {
            return out.write(&PooledString { id, text: None });
        }
        out.write(&PooledString { id: pool.next_id(), text: Some(text.clone()) })?;
        pool.define(text)
    }

    fn layout() -> Option<layout::Type> {
        Some(PooledString::layout())
    }
}

#[diagnostic::do_not_recommend]
impl DecodeAs<'_, StringPool> for Pooled {
    fn decode(input: &mut Input<'_>, pool: &mut StringPool) -> Result<Arc<str>, Error> {
        let PooledString { id, text } = input.read()?;
        let next = pool.next_id();
        match (pool.text(id), text) {
            (Some(known), None) => Ok(known.clone()),
            (Some(known), Some(text)) if *known == text => Ok(known.clone()),
            (None, Some(text)) if id == next => pool.define(&text).map(|()| text),
            (Some(_), Some(_)) => Err(Error::custom(format_args!("string {id} has another text"))),
            (None, Some(_)) => {
                Err(Error::custom(format_args!("string {id} is defined before string {next}")))
            }
            (None, None) => Err(Error::custom(format_args!("string {id} was never defined"))),
        }
    }
}
