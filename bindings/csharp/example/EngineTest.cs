// Steps your engine beside acscope's, and fails at the first tick at which they part.
//
//     dotnet add reference path/to/acscope/bindings/csharp/Acscope.csproj
//
// Give the test your framework's attribute, such as [Fact], and delete Main.
// It fails as it stands: MyEngine forgets gravity's share of each step's travel.
using System;
using System.Numerics;
using Acscope;

// Put your own engine here. This one can only stand and jump.
class MyEngine
{
    readonly float floor;
    Pose pose;
    float rise;

    public MyEngine(Pose start)
    {
        pose = start;
        floor = start.Origin.Z;
    }

    public void SetKeys(Keys keys) {}

    public void Jump(float upwardSpeed) => rise = upwardSpeed;

    public Pose Step(float seconds)
    {
        pose.Origin.Z = Math.Max(floor, pose.Origin.Z + rise * seconds);
        rise = pose.Origin.Z > floor ? rise - 9.8f * seconds : 0;
        return pose;
    }
}

public class EngineTest
{
    const float Tick = 1f / 30;
    const float Tolerance = 0.01f; // metres

    // Across landblocks too.
    static Vector3 Offset(Pose from, Pose to)
    {
        int east = (int)(to.Cell >> 24) - (int)(from.Cell >> 24);
        int north = (byte)(to.Cell >> 16) - (byte)(from.Cell >> 16);
        return new Vector3(east, north, 0) * 192 + to.Origin - from.Origin;
    }

    public void MyEngineMovesAsAcscopeDoes()
    {
        var start = new Pose(0xA9B40019, new Vector3(84, 7.1f, 94.005f));
        var run = new Keys { HoldKey = Hold.Run, Forward = Command.WalkForward };
        var mine = new MyEngine(start);
        // For real terrain, add: new World(datFolder)
        using (var theirs = new Body(start, Rates.Run(200)))
        {
            for (int tick = 0; tick < 150; tick++)
            {
                if (tick == 10)
                {
                    mine.Jump(Rates.JumpSpeed(100, 0, 1));
                    theirs.Jump(Rates.JumpSpeed(100, 0, 1));
                }
                else if (tick == 60 || tick == 120)
                {
                    Keys keys = tick == 60 ? run : new Keys();
                    mine.SetKeys(keys);
                    theirs.SetKeys(keys);
                }
                Vector3 apart = Offset(theirs.Step(Tick), mine.Step(Tick));
                if (!(apart.Length() <= Tolerance))
                {
                    throw new Exception($"they part at tick {tick}: mine is off by " +
                                        $"({apart.X:F3}, {apart.Y:F3}, {apart.Z:F3}) m");
                }
            }
        }
    }

    static void Main() => new EngineTest().MyEngineMovesAsAcscopeDoes();
}
