//! What a wrapper is made of, for those who build on its records.

use wrapsmith_schema::Schema;
use wrapsmith_script::{Params, Script};

use crate::{Error, Wrapper};

impl Wrapper {
    pub fn script(&self) -> &Script {
        &self.script
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Refuses the parameters that a run would refuse.
    pub fn check_params(&self, params: &Params) -> Result<(), Error> {
        Ok(self.program.check_params(params)?)
    }
}
