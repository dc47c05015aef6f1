//! Run-time choice of instruction set.
//!
//! Kernels are plain Rust over [`super::fma`] and fixed-width arrays. Compiled inside [`fastest`]
//! they become FMA and AVX2 instructions; elsewhere they become calls to a correctly rounded `fma`.
//! The operations and their order are the same, so the bits are too.

/// Runs `kernel` with the best instructions this processor has. Only what is inlined benefits, so
/// mark the closure and all that it calls `#[inline(always)]`.
#[inline(always)]
pub fn fastest<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(proof) = avx2() {
        return with_avx2(proof, kernel);
    }
    baseline(kernel)
}

/// Proof that this processor has AVX2 and FMA.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
#[inline(always)]
pub fn avx2() -> Option<pulp::x86::V3> {
    #[cfg(any(test, feature = "baseline"))]
    if BASELINE_ONLY.get() {
        return None;
    }
    pulp::x86::V3::try_new()
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
#[inline(always)]
pub fn with_avx2<R>(proof: pulp::x86::V3, kernel: impl FnOnce() -> R) -> R {
    proof.vectorize(kernel)
}

/// Out of line on x86, so that the caller keeps only a test and a jump.
#[cfg_attr(any(target_arch = "x86", target_arch = "x86_64"), inline(never))]
pub fn baseline<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

#[cfg(any(test, feature = "baseline"))]
thread_local! {
    static BASELINE_ONLY: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Runs `work` as a processor without FMA or AVX2 would.
#[cfg(any(test, feature = "baseline"))]
pub fn on_baseline<R>(work: impl FnOnce() -> R) -> R {
    BASELINE_ONLY.set(true);
    let result = work();
    BASELINE_ONLY.set(false);
    result
}
