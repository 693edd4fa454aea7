use crate::ffi::{self, c_string, count, opened, Handle};
use crate::{Result, World};
use std::{os::raw::c_char, path::Path, ptr};

/// Who sent a message. It matters only for the few opcodes that both sides use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sender {
    Either = 0,
    Client = 1,
    Server = 2,
}

/// Reads and writes single messages.
#[derive(Debug)]
pub struct Decoder(pub(crate) Handle);

unsafe impl Send for Decoder {}

impl Decoder {
    pub fn new() -> Result<Self> {
        opened(unsafe { ffi::acscope_decoder_create() }).map(Self)
    }

    /// One whole message, from its opcode on, as JSON. Fails if it is malformed.
    pub fn decode(&mut self, bytes: &[u8], sender: Sender) -> Result<String> {
        let mut json = ptr::null();
        count(unsafe {
            ffi::acscope_decode(self.0, bytes.as_ptr(), bytes.len(), sender as _, &mut json)
        })?;
        Ok(unsafe { ffi::string(json) })
    }

    /// The reverse: bytes from a JSON object with the message's "name" and "fields".
    pub fn encode(&mut self, json: &str) -> Result<Vec<u8>> {
        let (json, mut bytes) = (c_string(json)?, ptr::null());
        let size = count(unsafe { ffi::acscope_encode(self.0, json.as_ptr(), &mut bytes) })?;
        Ok(unsafe { ffi::vector(bytes, size) })
    }
}

impl Drop for Decoder {
    fn drop(&mut self) {
        unsafe { ffi::acscope_decoder_destroy(self.0) }
    }
}

/// The default is movement messages, and every event that is not a message.
#[derive(Clone, Copy, Debug, Default)]
pub struct CaptureOptions<'a> {
    /// Every message, not only movement.
    pub all: bool,
    /// Samples, unscored spans and findings too.
    pub compare: bool,
    /// Those, and at the end the cause, check and remark lines.
    pub verdict: bool,
    /// An expression as for --filter.
    pub filter: Option<&'a str>,
    pub world: Option<&'a World>,
}

impl CaptureOptions<'_> {
    fn open(&self, open: impl FnOnce(Handle, u32, *const c_char) -> Handle) -> Result<Capture> {
        let flags = self.all as u32 | (self.compare as u32) << 1 | (self.verdict as u32) << 2;
        let filter = self.filter.map(c_string).transpose()?;
        let filter_text = filter.as_ref().map_or(ptr::null(), |text| text.as_ptr());
        let handle = opened(open(World::handle(self.world), flags, filter_text))?;
        Ok(Capture { handle, has_ended: false, warning: None })
    }
}

/// A capture's events, each as JSON. Damage in the file is the last item.
#[derive(Debug)]
pub struct Capture {
    handle: Handle,
    has_ended: bool,
    warning: Option<String>,
}

unsafe impl Send for Capture {}

impl Capture {
    pub fn open(path: impl AsRef<Path>, options: CaptureOptions) -> Result<Self> {
        let path = ffi::c_path(path.as_ref())?;
        options.open(|world, flags, filter| unsafe {
            ffi::acscope_capture_open_in(world, path.as_ptr(), flags, filter)
        })
    }

    pub fn from_bytes(bytes: &[u8], options: CaptureOptions) -> Result<Self> {
        let (name, size) = (ptr::null(), bytes.len());
        options.open(|world, flags, filter| unsafe {
            ffi::acscope_capture_open_memory(world, name, bytes.as_ptr(), size, flags, filter)
        })
    }

    /// After the last event: says so if the file was cut short.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }
}

impl Iterator for Capture {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let mut json = ptr::null();
        let status = count(unsafe { ffi::acscope_capture_next(self.handle, &mut json) });
        self.has_ended = status != Ok(1);
        if status == Ok(0) {
            self.warning = Some(ffi::last_error().0).filter(|text| !text.is_empty());
            return None;
        }
        Some(status.map(|_| unsafe { ffi::string(json) }))
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        unsafe { ffi::acscope_capture_close(self.handle) }
    }
}
