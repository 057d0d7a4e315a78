//! A sweep allocates only when the forest outgrows every earlier one.

mod common;

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ogbart_core::parallel::Signal;
use ogbart_core::prior::Sampler;

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: every call goes straight to the system allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn sweeps_do_not_allocate_once_warm() {
    let problem = common::Problem::new("survival", 0.1, Sampler::Collapsed);
    let mut chain = problem.chain();
    let mut allocations_in = |sweeps: usize| {
        let before = ALLOCATIONS.load(Relaxed);
        (0..sweeps).for_each(|_| chain.sweep(&Signal::default()).unwrap());
        ALLOCATIONS.load(Relaxed) - before
    };
    assert!(allocations_in(20_000) > 0);
    let later = allocations_in(5_000);
    assert!(later < 25, "{later} allocations");
}
