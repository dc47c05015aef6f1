//! What a study of a log found, as text.
