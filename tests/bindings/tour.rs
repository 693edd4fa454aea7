//! Prints what tour.c prints.

use acscope::*;
use std::{env, fs};

fn vector(value: Vector) -> Vec<u32> {
    [value.x, value.y, value.z].map(f32::to_bits).to_vec()
}

fn pose(at: Pose) -> Vec<u32> {
    let [x, y, z, heading] = [at.x, at.y, at.z, at.heading].map(f32::to_bits);
    vec![at.cell, x, y, z, heading, at.on_ground.into()]
}

fn touch(met: Touch) -> Vec<u32> {
    let ids = vec![met.shape.0, met.cell, met.model, met.part as u32];
    [ids, vector(met.origin), vector(met.normal)].concat()
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect()
}

fn print(label: &str, words: Vec<u32>) {
    println!("{label}{}", words.iter().map(|word| format!(" {word:08x}")).collect::<String>());
}

fn print_message(body: &Body, decoder: &mut Decoder, order: u32) -> Result<()> {
    let stamps = Stamps { order, instance: 1, server_control: 2, teleport: 3, force_position: 4 };
    if let Some(bytes) = body.message(decoder, stamps)? {
        print("sent", words(&bytes));
        let json = decoder.decode(&bytes, Sender::Client)?;
        println!("{json}");
        print("encoded", words(&decoder.encode(&json)?));
    }
    Ok(())
}

fn give_input(body: &mut Body, decoder: &mut Decoder, tick: u32) -> Result<()> {
    let forward = Command::WALK_FORWARD.into();
    let run = Keys { hold_key: Hold::Run, forward, ..Keys::default() };
    match tick {
        0 => body.set_keys(&run),
        90 => body.set_keys(&Keys {
            style: Command(0x8000_003C),
            sidestep: Slot { hold_key: Hold::None, ..Command::SIDESTEP_LEFT.into() },
            turn: Slot { speed: 0.75, ..Command::TURN_RIGHT.into() },
            ..run
        }),
        120 => body.charge_jump(),
        140 => body.release_jump(250, 1.25)?,
        200 => body.jump(jump_speed(100, 0.0, 0.5))?,
        _ => return Ok(()),
    }
    print_message(body, decoder, tick)
}

fn walk(world: Option<World>, decoder: &mut Decoder) -> Result<()> {
    let start =
        Pose { cell: 0x5050_0013, x: 57.0, y: 49.0, z: 20.005, heading: 10.0, on_ground: false };
    let mut body = Body::new(start, run_rate(150, 0.5), world.as_ref())?;
    drop(world);
    for tick in 0..300 {
        give_input(&mut body, decoder, tick)?;
        if tick % 30 == 10 {
            let sweep = body.sweep(Vector { x: 0.5, y: 4.0, z: 0.0 })?;
            print("end", pose(sweep.end));
            sweep.obstacle.into_iter().for_each(|met| print("obstacle", touch(met)));
            sweep.touched.into_iter().for_each(|met| print("touched", touch(met)));
            body = body.clone();
        }
        print("pose", pose(body.step(1.0 / 30.0)?));
        print("velocity", [vector(body.velocity().overall), vector(body.velocity().free)].concat());
        print("charge", vec![body.jump_charge().to_bits()]);
        print_message(&body, decoder, tick)?;
    }
    print("last", pose(body.pose()));
    println!("{}", body.step(3.0).unwrap_err());
    Ok(())
}

fn main() -> Result<()> {
    let [_, town, capture]: [String; 3] = env::args().collect::<Vec<_>>().try_into().unwrap();
    let read = |name| fs::read(format!("{town}/client_{name}.dat")).unwrap();
    println!("{}", version());
    let mut decoder = Decoder::new()?;
    walk(None, &mut decoder)?;
    walk(Some(World::from_bytes(&read("portal"), &read("cell_1"))?), &mut decoder)?;
    println!("{}", decoder.encode(r#"{"name":"Jümp","fields":{}}"#).unwrap_err());
    println!("{}", World::from_bytes(&[], &[]).unwrap_err());

    let world = World::open(&town)?;
    let (filter, world) = (Some("t > 1"), Some(&world));
    let options = CaptureOptions { all: true, verdict: true, filter, world, compare: false };
    let lines = Capture::open(&capture, options)?.collect::<Result<Vec<_>>>()?;
    assert!(Capture::from_bytes(&fs::read(&capture).unwrap(), options)?
        .flatten()
        .eq(lines.clone()));
    println!("{}", lines.join("\n"));
    Ok(())
}
