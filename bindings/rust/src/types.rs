//! Plain values. Those marked `repr(C)` are the structs of acscope.h.

/// In world axes: x east, y north and z up.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub cell: u32,
    /// Metres from the landblock's south-west corner, at the feet.
    pub x: f32,
    pub y: f32,
    pub z: f32,
    /// Degrees; 0 is north and 90 east.
    pub heading: f32,
    /// Ignored when a body is created.
    pub on_ground: bool,
}

/// Metres a second.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    /// The last step's travel over its time.
    pub overall: Vector,
    /// Of flight and skids, without the animation's.
    pub free: Vector,
}

#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hold {
    /// In a slot, that of the whole state.
    #[default]
    Unset = 0,
    None = 1,
    Run = 2,
}

/// A motion command, as on the wire. The default is no key.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Command(pub u32);

impl Command {
    pub const WALK_FORWARD: Self = Self(0x4500_0005);
    pub const WALK_BACKWARDS: Self = Self(0x4500_0006);
    pub const TURN_RIGHT: Self = Self(0x6500_000D);
    pub const TURN_LEFT: Self = Self(0x6500_000E);
    pub const SIDESTEP_RIGHT: Self = Self(0x6500_000F);
    pub const SIDESTEP_LEFT: Self = Self(0x6500_0010);
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slot {
    pub command: Command,
    pub hold_key: Hold,
    /// 0 means 1.
    pub speed: f32,
}

impl From<Command> for Slot {
    fn from(command: Command) -> Self {
        Self { command, ..Self::default() }
    }
}

/// A RawMotionState. The default is standing still, out of combat.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Keys {
    pub hold_key: Hold,
    pub style: Command,
    pub forward: Slot,
    pub sidestep: Slot,
    pub turn: Slot,
}

/// A kind of surface. A later library may have more.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape(pub u32);

impl Shape {
    pub const TERRAIN: Self = Self(1);
    pub const CELL: Self = Self(2);
    pub const BUILDING: Self = Self(3);
    pub const BSP: Self = Self(4);
    pub const CYLINDER: Self = Self(5);
    pub const SPHERE: Self = Self(6);
    pub const LEDGE: Self = Self(7);
    pub const DEEP_SEA: Self = Self(8);
    pub const VOID: Self = Self(9);
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Touch {
    pub shape: Shape,
    /// Where it was met.
    pub cell: u32,
    /// The setup, model or environment that gives its shape; 0 for terrain.
    pub model: u32,
    /// Which part, cylinder or sphere of the model.
    pub part: i32,
    /// Where the model stands, in the landblock of `cell`.
    pub origin: Vector,
    /// Of the surface, facing the body.
    pub normal: Vector,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    pub end: Pose,
    /// The last thing that stopped or deflected the body.
    pub obstacle: Option<Touch>,
    /// Each shape that it met, the ground included, in order.
    pub touched: Vec<Touch>,
}

/// The numbers that a message takes from its connection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamps {
    /// Counts every action that the client sends.
    pub order: u32,
    pub instance: u16,
    pub server_control: u16,
    pub teleport: u16,
    pub force_position: u16,
}
