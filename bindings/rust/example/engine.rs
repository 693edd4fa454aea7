//! Steps your engine beside acscope's, and fails at the first tick at which they part.
//!
//!     cargo add --dev --path path/to/acscope/bindings/rust
//!     cp engine.rs tests/ && cargo test
//!
//! It fails as it stands: MyEngine forgets gravity's share of each step's travel.

use acscope::{jump_speed, run_rate, Body, Command, Hold, Keys, Pose};

const TICK: f32 = 1.0 / 30.0;
const TOLERANCE: f64 = 0.01; // metres

/// Put your own engine here. This one can only stand and jump.
struct MyEngine {
    pose: Pose,
    floor: f32,
    rise: f32,
}

impl MyEngine {
    fn set_keys(&mut self, _keys: &Keys) {}

    fn jump(&mut self, upward_speed: f32) {
        self.rise = upward_speed;
    }

    fn step(&mut self, seconds: f32) -> Pose {
        self.pose.z = self.floor.max(self.pose.z + self.rise * seconds);
        self.rise = if self.pose.z > self.floor { self.rise - 9.8 * seconds } else { 0.0 };
        self.pose
    }
}

/// Metres from the world's south-west corner, so that a change of landblock does not matter.
fn in_world(pose: Pose) -> [f64; 3] {
    let [east, north, ..] = pose.cell.to_be_bytes().map(|block| f64::from(block) * 192.0);
    [east + f64::from(pose.x), north + f64::from(pose.y), f64::from(pose.z)]
}

#[test]
fn my_engine_moves_as_acscope_does() -> acscope::Result<()> {
    let start = Pose { cell: 0xA9B4_0019, x: 84.0, y: 7.1, z: 94.005, ..Pose::default() };
    let forward = Command::WALK_FORWARD.into();
    let run = Keys { hold_key: Hold::Run, forward, ..Keys::default() };
    let mut mine = MyEngine { pose: start, floor: start.z, rise: 0.0 };
    // For real terrain, pass Some(&World::open(dat_folder)?).
    let mut theirs = Body::new(start, run_rate(200, 0.0), None)?;

    for tick in 0..150 {
        if tick == 10 {
            mine.jump(jump_speed(100, 0.0, 1.0));
            theirs.jump(jump_speed(100, 0.0, 1.0))?;
        } else if tick == 60 || tick == 120 {
            let keys = if tick == 60 { run } else { Keys::default() };
            mine.set_keys(&keys);
            theirs.set_keys(&keys);
        }
        let (got, expected) = (in_world(mine.step(TICK)), in_world(theirs.step(TICK)?));
        let [x, y, z] = [0, 1, 2].map(|axis| got[axis] - expected[axis]);
        assert!(
            x.hypot(y).hypot(z) <= TOLERANCE,
            "they part at tick {tick}: mine is off by ({x:.3}, {y:.3}, {z:.3}) m"
        );
    }
    Ok(())
}
