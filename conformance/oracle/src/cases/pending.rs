//! Draws nothing, until `miaonet-tools` has its sampler.

use miaonet_schema::Error;
use miaonet_schema::reflect::{Type, Value};

pub struct Sampler;

impl Sampler {
    pub fn new(_: Type, _: u64) -> Self {
        Self
    }

    pub fn sample<R>(&mut self, _: impl FnMut(&Value) -> Result<R, Error>) -> Result<R, ()> {
        Err(())
    }

    pub fn unchecked(&mut self) -> Value {
        Value::Absent
    }
}
