//! What a call into the page script is.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// An element's number within its document. Callers see an `ElementId` instead.
pub type LocalId = u64;

/// Which of the addresses that a link has had, counted from 0.
pub type AddressNumber = u32;

/// Implemented by a call's request.
pub trait ScriptCall: Serialize + Sync {
    const NAME: &str;
    /// Whether it runs as if a person had clicked.
    const IS_GESTURE: bool = false;
    /// Its reply is searched, compared or cut into parts, so it must lose the session's secrets first.
    const GIVES_PAGE_TEXT: bool = false;
    /// `boot/` answers it, so a frame that is only waited for or put to rest never loads the rest of the script.
    const IS_IN_BOOT: bool = false;
    type Reply: DeserializeOwned;
}

/// A call about a document.
pub trait DocumentCall: ScriptCall {}

/// A call about one element, whose id is added to the request.
pub trait ElementCall: ScriptCall {}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Answer<T> {
    Given(T),
    /// The element or scope that the call names has left its document.
    ElementGone,
    /// The document has gone, or a navigation away from it has begun.
    #[serde(skip)]
    DocumentGone,
}

impl<T> Answer<T> {
    pub fn unless_gone(self) -> Option<T> {
        match self {
            Self::Given(reply) => Some(reply),
            Self::ElementGone | Self::DocumentGone => None,
        }
    }
}

/// Declares calls, each as `KIND "name in the script" Request { fields } -> Reply;`. One of [`ScriptCall`]'s flags
/// may follow the reply.
macro_rules! calls {
    ($(
        $(#[$doc:meta])* $kind:ident $name:literal $request:ident $(<$life:lifetime>)?
        { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? } -> $reply:ty $(, $flag:ident)?;
    )*) => {
        #[cfg(test)]
        pub(super) fn declare(declarations: &mut super::declarations::Declarations) {
            $(declarations.add_call::<$request>(stringify!($kind) == "ElementCall");)*
        }
        $(
            $(#[$doc])*
            #[derive(serde::Serialize)]
            #[cfg_attr(test, derive(ts_rs::TS))]
            #[serde(rename_all = "camelCase")]
            pub struct $request $(<$life>)? { $($(#[$attribute])* pub $field: $type),* }

            impl $(<$life>)? super::call::ScriptCall for $request $(<$life>)? {
                const NAME: &'static str = $name;
                $(const $flag: bool = true;)?
                type Reply = $reply;
            }

            impl $(<$life>)? super::call::$kind for $request $(<$life>)? {}
        )*
    };
}
pub(super) use calls;

/// Declares structs that the script fills.
macro_rules! replies {
    ($($(#[$doc:meta])* $name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
        #[serde(rename_all = "camelCase")]
        pub struct $name { $($(#[$attribute])* pub $field: $type),* }
    )*};
}
pub(super) use replies;
