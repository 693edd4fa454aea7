// Prints what tour.c prints.
using System;
using System.IO;
using System.Linq;
using System.Numerics;
using Acscope;

static class Tour
{
    static uint[] Words(byte[] bytes) => Enumerable.Range(0, bytes.Length / 4)
                                             .Select(i => BitConverter.ToUInt32(bytes, i * 4))
                                             .ToArray();

    static uint[] Bits(params float[] values) =>
        Words(values.SelectMany(v => BitConverter.GetBytes(v)).ToArray());

    static uint[] Bits(Vector3 value) => Bits(value.X, value.Y, value.Z);

    static void Print(string label, params uint[][] parts) => Console.WriteLine(
        label + string.Concat(parts.SelectMany(part => part).Select(w => $" {w:x8}")));

    static void Print(string label, Pose at) => Print(label, new[] { at.Cell }, Bits(at.Origin),
                                                      Bits(at.Heading),
                                                      new[] { at.OnGround ? 1u : 0 });

    static void Print(string label, Touch met) => Print(label,
                                                        new[] { (uint)met.Shape, met.Cell,
                                                                met.Model, (uint)met.Part },
                                                        Bits(met.Origin), Bits(met.Normal));

    static void PrintError(Action call)
    {
        try
        {
            call();
        }
        catch (AcscopeException error)
        {
            Console.WriteLine(error.Message);
        }
    }

    static void PrintMessage(Body body, Decoder decoder, uint tick)
    {
        var stamps = new Stamps { Order = tick, Instance = 1, ServerControl = 2, Teleport = 3,
                                  ForcePosition = 4 };
        byte[] bytes = body.Message(decoder, stamps);
        if (bytes == null) return;
        Print("sent", Words(bytes));
        string json = decoder.Decode(bytes, Sender.Client);
        Console.WriteLine(json);
        Print("encoded", Words(decoder.Encode(json)));
    }

    static void GiveInput(Body body, Decoder decoder, uint tick)
    {
        var keys = new Keys { HoldKey = Hold.Run, Forward = Command.WalkForward };
        switch (tick)
        {
        case 0:
            body.SetKeys(keys);
            break;
        case 90:
            keys.Style = (Command)0x8000003C;
            keys.Sidestep = new Slot { Command = Command.SideStepLeft, HoldKey = Hold.None };
            keys.Turn = new Slot { Command = Command.TurnRight, Speed = 0.75f };
            body.SetKeys(keys);
            break;
        case 120:
            body.ChargeJump();
            break;
        case 140:
            body.ReleaseJump(250, 1.25f);
            break;
        case 200:
            body.Jump(Rates.JumpSpeed(100, 0, 0.5f));
            break;
        default:
            return;
        }
        PrintMessage(body, decoder, tick);
    }

    static void Walk(World world, Decoder decoder)
    {
        var start = new Pose(0x50500013, new Vector3(57, 49, 20.005f), 10);
        var body = new Body(start, Rates.Run(150, 0.5f), world);
        world?.Dispose();
        for (uint tick = 0; tick < 300; tick++)
        {
            GiveInput(body, decoder, tick);
            if (tick % 30 == 10)
            {
                Sweep sweep = body.Sweep(new Vector3(0.5f, 4, 0));
                Print("end", sweep.End);
                if (sweep.Obstacle != null) Print("obstacle", sweep.Obstacle.Value);
                foreach (Touch met in sweep.Touched)
                    Print("touched", met);
                body = body.Clone();
                GC.Collect(); // the finalizer's thread frees the old one
            }
            Print("pose", body.Step(1f / 30));
            Print("velocity", Bits(body.Velocity.Overall), Bits(body.Velocity.Free));
            Print("charge", Bits(body.JumpCharge));
            PrintMessage(body, decoder, tick);
        }
        Print("last", body.Pose);
        PrintError(() => body.Step(3));
        body.Dispose();
        try
        {
            body.Step(0);
            Console.WriteLine("a disposed body moved");
        }
        catch (ObjectDisposedException)
        {
        }
    }

    static void Main(string[] words)
    {
        Func<string, byte[]> read = name => File.ReadAllBytes($"{words[0]}/client_{name}.dat");
        Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        Console.WriteLine(Library.Version);
        var decoder = new Decoder();
        Walk(null, decoder);
        Walk(new World(read("portal"), read("cell_1")), decoder);
        PrintError(() => decoder.Encode("{\"name\":\"J\u00FCmp\",\"fields\":{}}"));
        PrintError(() => new World(new byte[0], new byte[0]));

        var world = new World(words[0]);
        var flags = CaptureFlags.All | CaptureFlags.Verdict;
        var lines = new Capture(words[1], flags, "t > 1", world).Events().ToList();
        var again = new Capture(File.ReadAllBytes(words[1]), flags, "t > 1", world).Events();
        Console.WriteLine(lines.SequenceEqual(again) ? string.Join("\n", lines)
                                                     : "bytes and path differ");
    }
}
