//! acscope's decoder and physics, as an oracle for your own engine's tests. `acscope.h` says more
//! of each call. Events and messages are lines of the timeline format, for the JSON parser of your
//! choice.

mod body;
mod ffi;
mod messages;
mod types;

pub use body::{Body, World};
pub use messages::{Capture, CaptureOptions, Decoder, Sender};
pub use types::{Command, Hold, Keys, Pose, Shape, Slot, Stamps, Sweep, Touch, Vector, Velocity};

/// Why a call failed, as a sentence that names the file, the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

pub type Result<T> = std::result::Result<T, Error>;

/// That of the library, such as "0.1.0".
pub fn version() -> String {
    unsafe { ffi::string(ffi::acscope_version()) }
}

/// The retail client's formula. `burden` is load over capacity.
pub fn run_rate(run_skill: u32, burden: f32) -> f32 {
    unsafe { ffi::acscope_run_rate(run_skill, burden) }
}

/// Metres a second upwards. `power` runs from 0 to 1.
pub fn jump_speed(jump_skill: u32, burden: f32, power: f32) -> f32 {
    unsafe { ffi::acscope_jump_speed(jump_skill, burden, power) }
}
