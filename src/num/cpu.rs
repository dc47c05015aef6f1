//! Run-time choice of instruction set.
//!
//! Kernels are plain Rust over [`super::fma`] and fixed-width arrays. Compiled inside [`fastest`]
//! they become FMA and AVX2 instructions; elsewhere they become calls to a correctly rounded `fma`.
//! The operations and their order are the same, so the bits are too.

/// Runs `kernel` with the best instructions this processor has. Only what is inlined benefits, so
/// mark the closure and all that it calls `#[inline(always)]`.
#[inline(always)]
pub(crate) fn fastest<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(test)]
    if BASELINE_ONLY.get() {
        return kernel();
    }
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx2_and_fma) = pulp::x86::V3::try_new() {
        return avx2_and_fma.vectorize(kernel);
    }
    baseline(kernel)
}

/// Out of line on x86, so that the caller keeps only a test and a jump.
#[cfg_attr(any(target_arch = "x86", target_arch = "x86_64"), inline(never))]
fn baseline<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

#[cfg(test)]
thread_local! {
    static BASELINE_ONLY: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Runs `work` as a processor without FMA or AVX2 would.
#[cfg(test)]
pub(crate) fn on_baseline<R>(work: impl FnOnce() -> R) -> R {
    BASELINE_ONLY.set(true);
    let result = work();
    BASELINE_ONLY.set(false);
    result
}
