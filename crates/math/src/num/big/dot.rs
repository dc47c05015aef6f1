//! A sum of products, which is where a Taylor method spends its time.

use smallvec::{SmallVec, smallvec};

use super::{Big, History, words};
use crate::num::precision::{self, count_product};

/// Each product is kept to so many bits more than the result.
const GUARD_BITS: usize = 24;

/// Adds the products of the factors' leading n words into 3 n + 3 `columns`, with no carries. The
/// last but one is just below the place `end`. `room` has 4 n words.
#[inline(always)]
fn add_products<'a>(
    pairs: impl Iterator<Item = (&'a Big, &'a Big)>,
    end: isize,
    columns: &mut [i128],
    room: &mut [u64],
) {
    let count = room.len() / 4;
    let (factors, product) = room.split_at_mut(2 * count);
    let (left, right) = factors.split_at_mut(count);
    let lead = |leading: &mut [u64], words: &[u64]| {
        for (place, word) in leading.iter_mut().enumerate() {
            *word = *words.get((words.len() + place).wrapping_sub(count)).unwrap_or(&0);
        }
    };
    // A product's last two words may be all but empty, so n + 3 are needed.
    let skipped = count.saturating_sub(3);
    for (a, b) in pairs {
        let Some(first) = (count + 2).checked_sub((end - a.end() - b.end()) as usize) else {
            continue;
        };
        lead(left, &a.words);
        lead(right, &b.words);
        product.fill(0);
        words::multiply(product, left, right, skipped);
        let flip = -i128::from(a.is_negative != b.is_negative);
        for (column, &word) in columns[first..][..2 * count].iter_mut().zip(&*product).skip(skipped)
        {
            *column += (i128::from(word) ^ flip) - flip;
        }
    }
}

impl Big {
    /// The sum of the pairs' products, added in fixed point and cut once.
    pub(crate) fn dot<'a>(pairs: impl Iterator<Item = (&'a Self, &'a Self)> + Clone) -> Self {
        let (mut history, mut end, mut longest) = (History::Exact, None, 0);
        for (a, b) in pairs.clone() {
            history = history.max(a.history_of_product(b));
            if !a.has_no_words() && !b.has_no_words() {
                count_product([a.words.len(), b.words.len()]);
                end = end.max(Some(a.end() + b.end()));
                longest = longest.max(a.words.len()).max(b.words.len());
            }
        }
        let Some(end) = end else { return Self::zero(history) };
        let pairs = pairs.filter(|(a, b)| !a.has_no_words() && !b.has_no_words());
        let needed = (precision::bits() as usize + GUARD_BITS).div_ceil(64);
        // A factor's last word may hold only one bit.
        let count = longest.clamp(needed, needed + 1);
        let mut columns: SmallVec<[i128; 32]> = smallvec![0; 3 * count + 3];
        // With the commonest counts known, their loops are unrolled.
        match count {
            3 => add_products(pairs, end, &mut columns, &mut [0; 4 * 3]),
            4 => add_products(pairs, end, &mut columns, &mut [0; 4 * 4]),
            5 => add_products(pairs, end, &mut columns, &mut [0; 4 * 5]),
            6 => add_products(pairs, end, &mut columns, &mut [0; 4 * 6]),
            7 => add_products(pairs, end, &mut columns, &mut [0; 4 * 7]),
            _ => add_products(pairs, end, &mut columns, &mut vec![0; 4 * count]),
        }
        // The first columns hold only what is far below the precision.
        let (mut sum, is_negative) = words::of_columns(&columns[2 * count - 2..]);
        Self::cut(&mut sum, end - count as isize - 4, is_negative, history.max(History::Rounded))
    }
}
