using System;
using System.Numerics;
using System.Runtime.InteropServices;
using static Acscope.Native;

namespace Acscope
{
    /// <summary>The retail client's formulas. A burden is load over capacity.</summary>
    public static class Rates
    {
        public static float Run(uint runSkill, float burden = 0) => acscope_run_rate(runSkill,
                                                                                     burden);

        /// <summary>Metres a second upwards, for a power from 0 to 1.</summary>
        public static float JumpSpeed(uint jumpSkill, float burden,
                                      float power) => acscope_jump_speed(jumpSkill, burden, power);
    }

    /// <summary>The game's DAT files, for any number of bodies and threads. Its bodies go on
    /// working after it is disposed.</summary>
    public sealed class World : IDisposable
    {
        readonly WorldHandle handle;

        /// <summary>From the folder that holds client_portal.dat and client_cell_1.dat.</summary>
        public World(string folder)
        {
            handle = Opened(acscope_world_open(folder));
        }

        /// <summary>From those two files' bytes, which are copied.</summary>
        public World(byte[] portal, byte[] cell)
        {
            handle = Opened(acscope_world_open_memory(portal, SizeOf(portal), cell, SizeOf(cell)));
        }

        internal static WorldHandle HandleOf(World world) => world?.handle ?? WorldHandle.None;

        public void Dispose() => handle.Dispose();
    }

    /// <summary>A human, moved by keys, for one thread at a time. The same calls give the same bits
    /// as in every other build.</summary>
    public sealed class Body : IDisposable
    {
        readonly BodyHandle handle;

        /// <summary>At rest. With no world, the ground is level, at the starting height.</summary>
        public Body(Pose start, float runRate, World world = null)
        {
            handle = Opened(acscope_body_create_in(World.HandleOf(world), ref start, runRate));
        }

        Body(BodyHandle copy)
        {
            handle = copy;
        }

        /// <summary>A body in the same world and state, which goes on by itself.</summary>
        public Body Clone() => new Body(acscope_body_copy(handle));

        public Pose Pose
        {
            get {
                acscope_body_pose(handle, out Pose pose);
                return pose;
            }
        }

        public Velocity Velocity
        {
            get {
                acscope_body_velocity(handle, out Velocity velocity);
                return velocity;
            }
        }

        /// <summary>How full the jump bar is, up to 1; 0 while the jump key is up.</summary>
        public float JumpCharge => acscope_body_jump_charge(handle);

        /// <summary>Replaces the whole state of the keys, from the next step on.</summary>
        public void SetKeys(Keys keys) => Check(acscope_body_set_keys(handle, ref keys));

        /// <summary>The jump key goes down. With no key held, this begins a standing long jump.
        /// </summary>
        public void ChargeJump() => acscope_body_charge_jump(handle);

        /// <summary>The jump key comes up. Throws if it was not down, or in the air.</summary>
        public void ReleaseJump(uint jumpSkill, float burden = 0) =>
            Check(acscope_body_release_jump(handle, jumpSkill, burden));

        /// <summary>Jumps at once, at so many metres a second. Throws in the air.</summary>
        public void Jump(float upwardSpeed) => Check(acscope_body_jump(handle, upwardSpeed));

        /// <summary>One step of at most 2 seconds; the client's is about 1/30.</summary>
        public Pose Step(float seconds)
        {
            Check(acscope_body_step(handle, seconds, out Pose after));
            return after;
        }

        /// <summary>Where the body would end up if it tried this move at once. It stays as it is.
        /// </summary>
        public Sweep Sweep(Vector3 offset)
        {
            int count = Check(acscope_body_sweep(handle, ref offset, out var raw, out var at));
            var touched = new Touch[count];
            for (int i = 0; i < count; i++)
            {
                touched[i] = Marshal.PtrToStructure<Touch>(at + i * Marshal.SizeOf<Touch>());
            }
            GC.KeepAlive(handle);
            Touch? obstacle = raw.Obstacle.Shape == Shape.None ? (Touch?)null : raw.Obstacle;
            return new Sweep { End = raw.End, Obstacle = obstacle, Touched = touched };
        }

        /// <summary>What the retail client would send for the last SetKeys, ChargeJump, ReleaseJump
        /// or Step; null if nothing.</summary>
        public byte[] Message(Decoder decoder, Stamps stamps = default(Stamps))
        {
            int size = Check(acscope_body_message(handle, decoder.Handle, ref stamps, out var at));
            return size > 0 ? Bytes(decoder.Handle, at, size) : null;
        }

        public void Dispose() => handle.Dispose();
    }
}
