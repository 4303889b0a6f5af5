//! Links the bindings in the main crate as the extension module `ninefold._native`.

extern crate ninefold;
