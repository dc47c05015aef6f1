//! Whole numbers as slices of words, the least first.

use dashu_int::UBig;
use smallvec::SmallVec;

/// The bits of a word.
pub(super) const WORD: isize = 64;

const WORKSPACE_WORDS: usize = 24;

/// Room for a result before it is cut.
pub(super) type Workspace = SmallVec<[u64; WORKSPACE_WORDS]>;

#[inline(always)]
pub(super) fn zeros(count: usize) -> Workspace {
    if count <= WORKSPACE_WORDS {
        Workspace::from_buf_and_len([0; WORKSPACE_WORDS], count)
    } else {
        vec![0; count].into()
    }
}

/// Without its leading zeros.
#[inline(always)]
pub(super) fn trimmed(words: &[u64]) -> &[u64] {
    &words[..words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1)]
}

/// Of a number with no leading zeros.
#[inline(always)]
pub(super) fn bit_length(words: &[u64]) -> isize {
    words.len() as isize * WORD - words.last().map_or(0, |word| word.leading_zeros() as isize)
}

/// `sum` must have room for the result.
#[inline(always)]
pub(super) fn add(sum: &mut [u64], term: &[u64]) {
    let mut carry = 0;
    for (place, word) in sum.iter_mut().enumerate() {
        let wide = u128::from(*word) + u128::from(*term.get(place).unwrap_or(&0)) + carry;
        (*word, carry) = (wide as u64, wide >> WORD);
    }
}

/// `term` must be no greater than `from`.
#[inline(always)]
pub(super) fn subtract(from: &mut [u64], term: &[u64]) {
    let mut borrow = 0;
    for (place, word) in from.iter_mut().enumerate() {
        let wide = i128::from(*word) - i128::from(*term.get(place).unwrap_or(&0)) + borrow;
        (*word, borrow) = (wide as u64, wide >> WORD);
    }
}

/// `product` must be zero. Products of two words that start in its first `skipped` are left out.
#[inline(always)]
pub(super) fn multiply(product: &mut [u64], a: &[u64], b: &[u64], skipped: usize) {
    for (row, &factor) in a.iter().enumerate() {
        let (sums, mut carry) = (&mut product[row..=row + b.len()], 0);
        for place in skipped.saturating_sub(row)..b.len() {
            let wide = u128::from(factor) * u128::from(b[place]) + u128::from(sums[place]) + carry;
            (sums[place], carry) = (wide as u64, wide >> WORD);
        }
        sums[b.len()] = carry as u64;
    }
}

/// The size of Σ `columns[i]` × 2^(64 i), and whether it is negative. The last must be zero.
pub(super) fn of_columns(columns: &[i128]) -> (Workspace, bool) {
    let mut words = zeros(columns.len());
    let mut settle = |sign: i128| {
        words.iter_mut().zip(columns).fold(0, |carry, (word, column)| {
            let wide = sign * column + carry;
            *word = wide as u64;
            wide >> WORD
        })
    };
    let is_negative = settle(1) < 0 && settle(-1) == 0;
    (words, is_negative)
}

/// Returns the remainder.
pub(super) fn divide(words: &mut [u64], divisor: u64) -> u64 {
    words.iter_mut().rev().fold(0, |rest, word| {
        let low = *word;
        *word = ((u128::from(rest) << WORD | u128::from(low)) / u128::from(divisor)) as u64;
        low.wrapping_sub(word.wrapping_mul(divisor))
    })
}

/// By way of bytes, since dashu's words are not as long on every platform.
pub(super) fn to_integer(words: &[u64]) -> UBig {
    let words: Vec<[u8; 8]> = words.iter().map(|word| word.to_le_bytes()).collect();
    UBig::from_le_bytes(words.as_flattened())
}

pub(super) fn of_integer(integer: &UBig) -> Workspace {
    let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |high, &low| high << 8 | u64::from(low));
    integer.to_le_bytes().chunks(8).map(word).collect()
}
