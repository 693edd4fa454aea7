//! acscope.h, and what turns its results into Rust's.

use crate::{Error, Keys, Pose, Result, Touch, Vector, Velocity};
use std::ffi::{c_void, CStr, CString};
use std::os::raw::{c_char, c_int, c_uint};
use std::path::Path;

pub type Handle = *mut c_void;
type Text = *const c_char;

#[repr(C)]
#[derive(Default)]
pub struct RawPose(u32, f32, f32, f32, f32, i32);

impl From<Pose> for RawPose {
    fn from(pose: Pose) -> Self {
        Self(pose.cell, pose.x, pose.y, pose.z, pose.heading, 0)
    }
}

impl From<RawPose> for Pose {
    fn from(RawPose(cell, x, y, z, heading, on_ground): RawPose) -> Self {
        Self { cell, x, y, z, heading, on_ground: on_ground != 0 }
    }
}

#[repr(C)]
#[derive(Default)]
pub struct RawSweep {
    pub end: RawPose,
    pub obstacle: Touch,
}

extern "C" {
    pub fn acscope_version() -> Text;
    fn acscope_error() -> Text;
    pub fn acscope_run_rate(skill: c_uint, burden: f32) -> f32;
    pub fn acscope_jump_speed(skill: c_uint, burden: f32, power: f32) -> f32;

    pub fn acscope_world_open(folder: Text) -> Handle;
    pub fn acscope_world_open_memory(
        portal: *const u8,
        portal_size: usize,
        cell: *const u8,
        cell_size: usize,
    ) -> Handle;
    pub fn acscope_world_close(world: Handle);

    pub fn acscope_capture_open_in(
        world: Handle,
        path: Text,
        flags: c_uint,
        filter: Text,
    ) -> Handle;
    pub fn acscope_capture_open_memory(
        world: Handle,
        name: Text,
        bytes: *const u8,
        size: usize,
        flags: c_uint,
        filter: Text,
    ) -> Handle;
    pub fn acscope_capture_next(capture: Handle, json: &mut Text) -> c_int;
    pub fn acscope_capture_close(capture: Handle);

    pub fn acscope_decoder_create() -> Handle;
    pub fn acscope_decode(
        decoder: Handle,
        bytes: *const u8,
        size: usize,
        sender: c_int,
        json: &mut Text,
    ) -> c_int;
    pub fn acscope_encode(decoder: Handle, json: Text, bytes: &mut *const u8) -> c_int;
    pub fn acscope_decoder_destroy(decoder: Handle);

    pub fn acscope_body_create_in(world: Handle, start: &RawPose, run_rate: f32) -> Handle;
    pub fn acscope_body_copy(body: Handle) -> Handle;
    pub fn acscope_body_set_keys(body: Handle, keys: &Keys) -> c_int;
    pub fn acscope_body_jump(body: Handle, upward_speed: f32) -> c_int;
    pub fn acscope_body_charge_jump(body: Handle);
    pub fn acscope_body_jump_charge(body: Handle) -> f32;
    pub fn acscope_body_release_jump(body: Handle, skill: c_uint, burden: f32) -> c_int;
    pub fn acscope_body_step(body: Handle, seconds: f32, after: &mut RawPose) -> c_int;
    pub fn acscope_body_pose(body: Handle, pose: &mut RawPose);
    pub fn acscope_body_velocity(body: Handle, velocity: &mut Velocity);
    pub fn acscope_body_sweep(
        body: Handle,
        offset: &Vector,
        sweep: &mut RawSweep,
        touched: &mut *const Touch,
    ) -> c_int;
    pub fn acscope_body_message(
        body: Handle,
        decoder: Handle,
        stamps: &[u32; 5],
        bytes: &mut *const u8,
    ) -> c_int;
    pub fn acscope_body_destroy(body: Handle);
}

/// `text` must end with a NUL.
pub unsafe fn string(text: Text) -> String {
    CStr::from_ptr(text).to_string_lossy().into_owned()
}

/// `items` must point to `count` of them, unless that is 0.
pub unsafe fn vector<T: Copy>(items: *const T, count: usize) -> Vec<T> {
    match count {
        0 => Vec::new(),
        _ => std::slice::from_raw_parts(items, count).to_vec(),
    }
}

pub fn last_error() -> Error {
    Error(unsafe { string(acscope_error()) })
}

pub fn count(status: c_int) -> Result<usize> {
    usize::try_from(status).map_err(|_| last_error())
}

pub fn opened(handle: Handle) -> Result<Handle> {
    if handle.is_null() {
        return Err(last_error());
    }
    Ok(handle)
}

pub fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|why| Error(why.to_string()))
}

pub fn c_path(path: &Path) -> Result<CString> {
    c_string(path.to_str().ok_or_else(|| Error(format!("{}: not UTF-8", path.display())))?)
}
