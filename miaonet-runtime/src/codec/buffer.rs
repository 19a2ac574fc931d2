//! How a stream's buffers grow and shrink. Sizes follow the bytes that came, never a claimed length.

use bytes::BytesMut;

/// What a quiet connection reads at a time.
const SMALL_READ: usize = 4 * 1024;
/// What a busy connection moves in one system call.
pub(crate) const BATCH: usize = 32 * 1024;
/// The most that a buffer keeps once the large packet that stretched it is gone.
const RETAINED: usize = 2 * BATCH;

/// Readies `input` for the next read, when it holds the start of a packet of `wanted` bytes or more.
pub(crate) fn prepare_read(input: &mut BytesMut, wanted: usize) {
    let size = next_size(input, input.len(), wanted);
    make_room(input, size, wanted);
}

/// Like [`prepare_read`], when `input` must stay as it is: its bytes after `used` go to `spare`.
pub(crate) fn carry_over(input: &BytesMut, used: usize, spare: &mut BytesMut, wanted: usize) {
    let held = &input[used..];
    spare.clear();
    make_room(spare, next_size(input, held.len(), wanted).max(held.len() + 1), wanted);
    spare.extend_from_slice(held);
}

/// The room to have for the `held` bytes of `input` and the next read.
fn next_size(input: &BytesMut, held: usize, wanted: usize) -> usize {
    let last_read_filled_it = !input.is_empty() && input.len() == input.capacity();
    // Growing by a factor keeps the copying of a large packet linear.
    if last_read_filled_it { wanted.min(held.saturating_mul(4)).max(BATCH) } else { SMALL_READ }
}

fn make_room(input: &mut BytesMut, size: usize, wanted: usize) {
    if wanted <= RETAINED {
        shrink(input);
    }
    if !input.try_reclaim(size.saturating_sub(input.len()).max(1)) {
        // `reserve` would also double, and keep, the part that has been consumed.
        let mut larger = BytesMut::with_capacity(size.max(input.len()) + SMALL_READ);
        larger.extend_from_slice(input);
        *input = larger;
    }
}

/// Gives back the memory of a buffer that has far more than its contents need.
pub(crate) fn shrink(buffer: &mut BytesMut) {
    // `capacity` omits what was consumed from the front, though it is still allocated.
    if buffer.try_reclaim(RETAINED + 1) {
        *buffer = BytesMut::from(&buffer[..]);
    }
}
