using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Acscope
{
    /// <summary>Why a call failed. The message names the file, the place and the cause.</summary>
    public sealed class AcscopeException : Exception
    {
        internal AcscopeException() : base(Native.LastError) {}
    }

    internal abstract class Handle : SafeHandle
    {
        protected Handle() : base(IntPtr.Zero, true) {}

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected abstract void Release();

        protected override bool ReleaseHandle()
        {
            Release();
            return true;
        }
    }

    internal sealed class WorldHandle : Handle
    {
        /// <summary>NULL: level ground.</summary>
        public static readonly WorldHandle None = new WorldHandle();

        protected override void Release() => Native.acscope_world_close(handle);
    }

    internal sealed class CaptureHandle : Handle
    {
        protected override void Release() => Native.acscope_capture_close(handle);
    }

    internal sealed class DecoderHandle : Handle
    {
        protected override void Release() => Native.acscope_decoder_destroy(handle);
    }

    internal sealed class BodyHandle : Handle
    {
        protected override void Release() => Native.acscope_body_destroy(handle);
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct RawSweep
    {
        public Pose End;
        public Touch Obstacle;
    }

    /// <summary>acscope.h, and what turns its results into .NET's.</summary>
    internal static class Native
    {
        const string Library = "acscope";
        const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

        public static string LastError => Marshal.PtrToStringUTF8(acscope_error());

        public static int Check(int status) => status >= 0 ? status : throw new AcscopeException();

        public static T Opened<T>(T handle)
            where T : Handle
        {
            return !handle.IsInvalid ? handle : throw new AcscopeException();
        }

        public static UIntPtr SizeOf(byte[] bytes) => (UIntPtr)bytes.Length;

        /// <summary>Copies what `owner` holds, and keeps it alive meanwhile.</summary>
        public static byte[] Bytes(Handle owner, IntPtr at, int size)
        {
            var bytes = new byte[size];
            Marshal.Copy(at, bytes, 0, size);
            GC.KeepAlive(owner);
            return bytes;
        }

        /// <summary>Likewise.</summary>
        public static string Text(Handle owner, IntPtr at)
        {
            string text = Marshal.PtrToStringUTF8(at);
            GC.KeepAlive(owner);
            return text;
        }

        [DllImport(Library)]
        public static extern IntPtr acscope_version();
        [DllImport(Library)]
        static extern IntPtr acscope_error();
        [DllImport(Library)]
        public static extern float acscope_run_rate(uint skill, float burden);
        [DllImport(Library)]
        public static extern float acscope_jump_speed(uint skill, float burden, float power);

        [DllImport(Library)]
        public static extern WorldHandle acscope_world_open([MarshalAs(Utf8)] string folder);
        [DllImport(Library)]
        public static extern WorldHandle acscope_world_open_memory(byte[] portal,
                                                                   UIntPtr portalSize, byte[] cell,
                                                                   UIntPtr cellSize);
        [DllImport(Library)]
        public static extern void acscope_world_close(IntPtr world);

        [DllImport(Library)]
        public static extern CaptureHandle acscope_capture_open_in(WorldHandle world,
                                                                   [MarshalAs(Utf8)] string path,
                                                                   CaptureFlags flags,
                                                                   [MarshalAs(Utf8)] string filter);
        [DllImport(Library)]
        public static extern CaptureHandle acscope_capture_open_memory(
            WorldHandle world, IntPtr name, byte[] bytes, UIntPtr size, CaptureFlags flags,
            [MarshalAs(Utf8)] string filter);
        [DllImport(Library)]
        public static extern int acscope_capture_next(CaptureHandle capture, out IntPtr json);
        [DllImport(Library)]
        public static extern void acscope_capture_close(IntPtr capture);

        [DllImport(Library)]
        public static extern DecoderHandle acscope_decoder_create();
        [DllImport(Library)]
        public static extern int acscope_decode(DecoderHandle decoder, byte[] bytes, UIntPtr size,
                                                Sender sender, out IntPtr json);
        [DllImport(Library)]
        public static extern int acscope_encode(DecoderHandle decoder,
                                                [MarshalAs(Utf8)] string json, out IntPtr bytes);
        [DllImport(Library)]
        public static extern void acscope_decoder_destroy(IntPtr decoder);

        [DllImport(Library)]
        public static extern BodyHandle acscope_body_create_in(WorldHandle world, ref Pose start,
                                                               float runRate);
        [DllImport(Library)]
        public static extern BodyHandle acscope_body_copy(BodyHandle body);
        [DllImport(Library)]
        public static extern int acscope_body_set_keys(BodyHandle body, ref Keys keys);
        [DllImport(Library)]
        public static extern int acscope_body_jump(BodyHandle body, float upwardSpeed);
        [DllImport(Library)]
        public static extern void acscope_body_charge_jump(BodyHandle body);
        [DllImport(Library)]
        public static extern float acscope_body_jump_charge(BodyHandle body);
        [DllImport(Library)]
        public static extern int acscope_body_release_jump(BodyHandle body, uint skill,
                                                           float burden);
        [DllImport(Library)]
        public static extern int acscope_body_step(BodyHandle body, float seconds, out Pose after);
        [DllImport(Library)]
        public static extern void acscope_body_pose(BodyHandle body, out Pose pose);
        [DllImport(Library)]
        public static extern void acscope_body_velocity(BodyHandle body, out Velocity velocity);
        [DllImport(Library)]
        public static extern int acscope_body_sweep(BodyHandle body, ref Vector3 offset,
                                                    out RawSweep sweep, out IntPtr touched);
        [DllImport(Library)]
        public static extern int acscope_body_message(BodyHandle body, DecoderHandle decoder,
                                                      ref Stamps stamps, out IntPtr bytes);
        [DllImport(Library)]
        public static extern void acscope_body_destroy(IntPtr body);
    }
}
