//! A read buffer whose bytes packets can borrow.
//!
//! A type such as `Message<'a>` decodes only from bytes that stay put for all of `'a`, even in an
//! attempt that finds its frame incomplete. So that buffer can take no more, and the start of the
//! frame is copied to the next one in a chain. A frame's header gives its length, so the chain is
//! short: two buffers, unless the header itself comes in pieces.

use std::mem;

use bytes::{Buf, BytesMut};

use crate::codec::buffer;

#[derive(Debug, Default)]
pub(super) struct Lending {
    first: Link,
    place: Bookmark,
}

#[derive(Debug, Default)]
struct Link {
    bytes: BytesMut,
    next: Option<Box<Link>>,
}

/// Where the unread bytes start.
#[derive(Debug, Default)]
struct Bookmark {
    link: usize,
    used: usize,
}

impl Lending {
    /// The unread bytes, now that no packet borrows any.
    #[inline]
    pub(super) fn unread(&mut self) -> &mut BytesMut {
        if self.place.link > 0 {
            self.swap_to_front();
        }
        if self.place.used > 0 {
            self.first.bytes.advance(mem::take(&mut self.place.used));
            if let Some(spare) = self.first.next.as_mut().filter(|_| self.first.bytes.is_empty()) {
                buffer::shrink(&mut spare.bytes);
            }
        }
        &mut self.first.bytes
    }

    /// Like [`unread`](Self::unread), for packets that do not borrow and so need no spare buffer.
    #[inline]
    pub(super) fn only_unread(&mut self) -> &mut BytesMut {
        if self.first.next.is_some() || self.place.used > 0 {
            self.drop_spare();
        }
        &mut self.first.bytes
    }

    #[cold]
    fn drop_spare(&mut self) {
        self.unread();
        self.first.next = None;
    }

    /// Moves the buffer with the unread bytes to the front, and keeps one other as a spare.
    #[cold]
    fn swap_to_front(&mut self) {
        let (front, mut spare) = (&mut self.first.bytes, &mut self.first.next);
        for _ in 1..mem::take(&mut self.place.link) {
            let Some(link) = spare else { break };
            spare = &mut link.next;
        }
        if let Some(last) = spare {
            mem::swap(front, &mut last.bytes);
        }
        if let Some(spare) = &mut self.first.next {
            spare.bytes.clear();
            spare.next = None;
        }
    }

    #[inline]
    pub(super) fn lender(&mut self) -> Lender<'_> {
        self.unread();
        Lender { link: &mut self.first, place: &mut self.place }
    }
}

/// The buffer with the unread bytes, which can still be filled.
pub(super) struct Lender<'a> {
    link: &'a mut Link,
    place: &'a mut Bookmark,
}

impl<'a> Lender<'a> {
    #[inline]
    pub(super) fn unread(&mut self) -> &mut BytesMut {
        &mut self.link.bytes
    }

    #[inline]
    pub(super) fn lend(self) -> Loan<'a> {
        let Link { bytes, next } = self.link;
        Loan { bytes, next, place: self.place }
    }
}

/// A buffer that stays as it is for `'a`.
pub(super) struct Loan<'a> {
    bytes: &'a BytesMut,
    next: &'a mut Option<Box<Link>>,
    place: &'a mut Bookmark,
}

impl<'a> Loan<'a> {
    #[inline]
    pub(super) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Notes that all but the last `left` bytes are used up.
    #[inline]
    pub(super) fn leave(&mut self, left: usize) {
        self.place.used = self.bytes.len() - left;
    }

    /// Copies what is left, the start of a packet of `wanted` bytes or more, to the next buffer.
    pub(super) fn carry_over(self, wanted: usize) -> Lender<'a> {
        let link = self.next.get_or_insert_default();
        buffer::carry_over(self.bytes, self.place.used, &mut link.bytes, wanted);
        *self.place = Bookmark { link: self.place.link + 1, used: 0 };
        Lender { link, place: self.place }
    }
}
