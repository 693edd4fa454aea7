use crate::ffi::{self, count, opened, Handle, RawPose, RawSweep};
use crate::{Decoder, Keys, Pose, Result, Shape, Stamps, Sweep, Vector, Velocity};
use std::{path::Path, ptr};

/// The game's DAT files, for any number of bodies and threads. Its bodies may outlive it.
#[derive(Debug)]
pub struct World(Handle);

// The library makes threads take turns in a world.
unsafe impl Send for World {}
unsafe impl Sync for World {}

impl World {
    /// From the folder that holds client_portal.dat and client_cell_1.dat.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = ffi::c_path(folder.as_ref())?;
        opened(unsafe { ffi::acscope_world_open(folder.as_ptr()) }).map(Self)
    }

    /// From those two files' bytes, which are copied.
    pub fn from_bytes(portal: &[u8], cell: &[u8]) -> Result<Self> {
        opened(unsafe {
            ffi::acscope_world_open_memory(portal.as_ptr(), portal.len(), cell.as_ptr(), cell.len())
        })
        .map(Self)
    }

    pub(crate) fn handle(world: Option<&Self>) -> Handle {
        world.map_or(ptr::null_mut(), |world| world.0)
    }
}

impl Drop for World {
    fn drop(&mut self) {
        unsafe { ffi::acscope_world_close(self.0) }
    }
}

/// A human, moved by keys. The same calls give the same bits as in every other build.
#[derive(Debug)]
pub struct Body(Handle);

unsafe impl Send for Body {}

impl Body {
    /// At rest. With no world, the ground is level, at the starting height.
    pub fn new(start: Pose, run_rate: f32, world: Option<&World>) -> Result<Self> {
        let world = World::handle(world);
        opened(unsafe { ffi::acscope_body_create_in(world, &start.into(), run_rate) }).map(Self)
    }

    pub fn pose(&self) -> Pose {
        let mut pose = RawPose::default();
        unsafe { ffi::acscope_body_pose(self.0, &mut pose) };
        pose.into()
    }

    pub fn velocity(&self) -> Velocity {
        let mut velocity = Velocity::default();
        unsafe { ffi::acscope_body_velocity(self.0, &mut velocity) };
        velocity
    }

    /// How full the jump bar is, up to 1; 0 while the jump key is up.
    pub fn jump_charge(&self) -> f32 {
        unsafe { ffi::acscope_body_jump_charge(self.0) }
    }

    /// Replaces the whole state of the keys, from the next step on.
    pub fn set_keys(&mut self, keys: &Keys) {
        // It refuses only a hold key that `Hold` cannot be.
        unsafe { ffi::acscope_body_set_keys(self.0, keys) };
    }

    /// The jump key goes down. With no key held, this begins a standing long jump.
    pub fn charge_jump(&mut self) {
        unsafe { ffi::acscope_body_charge_jump(self.0) }
    }

    /// The jump key comes up. Fails if it was not down, or the body is not on the ground.
    pub fn release_jump(&mut self, jump_skill: u32, burden: f32) -> Result<()> {
        count(unsafe { ffi::acscope_body_release_jump(self.0, jump_skill, burden) }).map(drop)
    }

    /// Jumps at once, at so many metres a second. Fails if the body is not on the ground.
    pub fn jump(&mut self, upward_speed: f32) -> Result<()> {
        count(unsafe { ffi::acscope_body_jump(self.0, upward_speed) }).map(drop)
    }

    /// One step of at most 2 seconds; the client's is about 1/30.
    pub fn step(&mut self, seconds: f32) -> Result<Pose> {
        let mut after = RawPose::default();
        count(unsafe { ffi::acscope_body_step(self.0, seconds, &mut after) })?;
        Ok(after.into())
    }

    /// Where the body would end up if it tried this move at once. It stays as it is.
    pub fn sweep(&self, offset: Vector) -> Result<Sweep> {
        let (mut raw, mut touched) = (RawSweep::default(), ptr::null());
        let met =
            count(unsafe { ffi::acscope_body_sweep(self.0, &offset, &mut raw, &mut touched) })?;
        Ok(Sweep {
            end: raw.end.into(),
            obstacle: Some(raw.obstacle).filter(|touch| touch.shape != Shape::default()),
            touched: unsafe { ffi::vector(touched, met) },
        })
    }

    /// What the retail client would send for the last `set_keys`, `charge_jump`, `release_jump` or
    /// `step`, if anything.
    pub fn message(&self, decoder: &mut Decoder, stamps: Stamps) -> Result<Option<Vec<u8>>> {
        let words = [
            stamps.order,
            stamps.instance.into(),
            stamps.server_control.into(),
            stamps.teleport.into(),
            stamps.force_position.into(),
        ];
        let mut bytes = ptr::null();
        let size =
            count(unsafe { ffi::acscope_body_message(self.0, decoder.0, &words, &mut bytes) })?;
        Ok((size > 0).then(|| unsafe { ffi::vector(bytes, size) }))
    }
}

/// The copy goes on by itself, in the same world.
impl Clone for Body {
    fn clone(&self) -> Self {
        Self(unsafe { ffi::acscope_body_copy(self.0) })
    }
}

impl Drop for Body {
    fn drop(&mut self) {
        unsafe { ffi::acscope_body_destroy(self.0) }
    }
}
