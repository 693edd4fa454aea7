using System;
using System.Collections.Generic;
using static Acscope.Native;

// Events and messages are lines of the timeline format, for the JSON parser of your choice.
namespace Acscope
{
    public static class Library
    {
        /// <summary>That of the native library, such as "0.1.0".</summary>
        public static string Version => Text(null, acscope_version());
    }

    /// <summary>Who sent a message. It matters only for the few opcodes that both use.</summary>
    public enum Sender
    {
        Either,
        Client,
        Server
    }

    /// <summary>Reads and writes single messages, for one thread at a time.</summary>
    public sealed class Decoder : IDisposable
    {
        internal readonly DecoderHandle Handle = Opened(acscope_decoder_create());

        /// <summary>One whole message, from its opcode on, as JSON. Throws if it is malformed.
        /// </summary>
        public string Decode(byte[] bytes, Sender sender = Sender.Either)
        {
            Check(acscope_decode(Handle, bytes, SizeOf(bytes), sender, out var json));
            return Text(Handle, json);
        }

        /// <summary>The reverse: bytes from an object with the "name" and the "fields".</summary>
        public byte[] Encode(string json)
        {
            if (json == null) throw new ArgumentNullException(nameof(json));
            int size = Check(acscope_encode(Handle, json, out var bytes));
            return Bytes(Handle, bytes, size);
        }

        public void Dispose() => Handle.Dispose();
    }

    [Flags]
    public enum CaptureFlags : uint
    {
        /// <summary>Movement messages, and every event that is not a message.</summary>
        Movement = 0,
        /// <summary>Every message.</summary>
        All = 1,
        /// <summary>Samples, unscored spans and findings too.</summary>
        Compare = 2,
        /// <summary>Those, and at the end the cause, check and remark lines.</summary>
        Verdict = 4,
    }

    /// <summary>A capture, to be read once. A filter is an expression as for --filter.</summary>
    public sealed class Capture : IDisposable
    {
        readonly CaptureHandle handle;

        public Capture(string path, CaptureFlags flags = 0, string filter = null,
                       World world = null)
        {
            handle = Opened(acscope_capture_open_in(World.HandleOf(world), path, flags, filter));
        }

        public Capture(byte[] bytes, CaptureFlags flags = 0, string filter = null,
                       World world = null)
        {
            handle = Opened(acscope_capture_open_memory(World.HandleOf(world), IntPtr.Zero, bytes,
                                                        SizeOf(bytes), flags, filter));
        }

        /// <summary>After the last event: says so if the file was cut short, or is null.</summary>
        public string Warning { get; private set; }

        /// <summary>Each event as JSON. Throws where the file is damaged.</summary>
        public IEnumerable<string> Events()
        {
            IntPtr json;
            while (Check(acscope_capture_next(handle, out json)) == 1)
            {
                yield return Text(handle, json);
            }
            Warning = LastError == "" ? null : LastError;
        }

        public void Dispose() => handle.Dispose();
    }
}
