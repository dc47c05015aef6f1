//! A body's name.

use truearc_message::error::{Error, Result};

const MOST_BYTES: usize = 31;

/// It is held in place, so that what has one can be copied. It has no character that means anything
/// in a table, a formula of a spreadsheet or a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name {
    bytes: [u8; MOST_BYTES],
    len: u8,
}

impl Name {
    pub fn new(text: &str) -> Result<Self> {
        let is_plain = |it: char| it.is_alphanumeric() || it == '_';
        let is_valid = text.len() <= MOST_BYTES
            && text.starts_with(is_plain)
            && text.ends_with(is_plain)
            && text.chars().all(|it| is_plain(it) || it == '-' || it == ' ');
        if !is_valid {
            return Err(Error::invalid(format!(
                "a body's `name` is 1 to {MOST_BYTES} bytes of letters, digits and `_`, \
                 with any `-` or space between them"
            )));
        }
        let mut bytes = [0; MOST_BYTES];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        Ok(Self { bytes, len: text.len() as u8 })
    }

    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.bytes[..usize::from(self.len)]).expect("it was made from text")
    }
}

impl serde::Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, output: S) -> std::result::Result<S::Ok, S::Error> {
        output.serialize_str(self.as_str())
    }
}
