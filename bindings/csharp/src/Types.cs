using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;

// The structs are those of acscope.h. Vectors are in world axes: X east, Y north and Z up.
namespace Acscope
{
    [StructLayout(LayoutKind.Sequential)]
    public struct Pose
    {
        public uint Cell;
        /// <summary>Metres from the landblock's south-west corner, at the feet.</summary>
        public Vector3 Origin;
        /// <summary>Degrees; 0 is north and 90 east.</summary>
        public float Heading;
        readonly int onGround;

        public Pose(uint cell, Vector3 origin, float heading = 0)
        {
            Cell = cell;
            Origin = origin;
            Heading = heading;
            onGround = 0;
        }

        public bool OnGround => onGround != 0;
    }

    /// <summary>Metres a second.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Velocity
    {
        /// <summary>The last step's travel over its time: ACE's CachedVelocity.</summary>
        public Vector3 Overall;
        /// <summary>Of flight and skids, without the animation's: ACE's Velocity.</summary>
        public Vector3 Free;
    }

    /// <summary>In a slot, Unset is that of the whole state.</summary>
    public enum Hold : uint
    {
        Unset,
        None,
        Run
    }

    /// <summary>As on the wire, so any MotionCommand may be cast to it.</summary>
    public enum Command : uint
    {
        None = 0,
        WalkForward = 0x45000005,
        WalkBackwards = 0x45000006,
        TurnRight = 0x6500000D,
        TurnLeft = 0x6500000E,
        SideStepRight = 0x6500000F,
        SideStepLeft = 0x65000010,
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Slot
    {
        public Command Command;
        public Hold HoldKey;
        /// <summary>0 means 1.</summary>
        public float Speed;

        public static implicit operator Slot(Command command) => new Slot { Command = command };
    }

    /// <summary>A RawMotionState. The default is standing still, out of combat.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Keys
    {
        public Hold HoldKey;
        public Command Style;
        public Slot Forward, Sidestep, Turn;
    }

    public enum Shape : uint
    {
        None,
        Terrain,
        Cell,
        Building,
        Bsp,
        Cylinder,
        Sphere,
        Ledge,
        DeepSea,
        Void,
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Touch
    {
        public Shape Shape;
        /// <summary>Where it was met.</summary>
        public uint Cell;
        /// <summary>The setup, model or environment that gives its shape; 0 for terrain.</summary>
        public uint Model;
        /// <summary>Which part, cylinder or sphere of the model.</summary>
        public int Part;
        /// <summary>Where the model stands, in the landblock of Cell.</summary>
        public Vector3 Origin;
        /// <summary>Of the surface, facing the body.</summary>
        public Vector3 Normal;
    }

    public sealed class Sweep
    {
        public Pose End { get; internal set; }
        /// <summary>The last thing that stopped or deflected the body.</summary>
        public Touch? Obstacle { get; internal set; }
        /// <summary>Each shape that it met, the ground included, in order.</summary>
        public IReadOnlyList<Touch> Touched { get; internal set; }
    }

    /// <summary>The numbers that a message takes from its connection.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Stamps
    {
        /// <summary>Counts every action that the client sends.</summary>
        public uint Order;
        public uint Instance, ServerControl, Teleport, ForcePosition;
    }
}
