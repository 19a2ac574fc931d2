//! The derive macros of `miaonet-schema`.
