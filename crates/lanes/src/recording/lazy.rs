//! A stored value that is decoded only if it is used. A change touches little of a recording.

use std::ops::Deref;
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) struct Lazy<T> {
    bytes: Vec<u8>,
    value: OnceLock<T>,
}

impl<T: Serialize> Lazy<T> {
    pub fn new(value: T) -> Self {
        let bytes = postcard::to_stdvec(&value).expect("numbers, text and lists always serialise");
        Self { bytes, value: value.into() }
    }
}

impl<T: DeserializeOwned> Deref for Lazy<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value
            .get_or_init(|| postcard::from_bytes(&self.bytes).expect("the file's checksum held"))
    }
}

impl<T> Serialize for Lazy<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_bytes(&self.bytes)
    }
}

impl<'de, T> Deserialize<'de> for Lazy<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Self { bytes: serde_bytes::deserialize(from)?, value: OnceLock::new() })
    }
}
