//! Bytes to the tree that a browser builds, and what a person sees in it.
