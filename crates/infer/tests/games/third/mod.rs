//! The third set of games, held out from the diagnosis. The causes are model-labelled.

mod arcade;
mod overhead;
mod platformers;
mod vehicles;

use crate::game::Game;

/// Every game of the set.
pub fn games() -> Vec<Game> {
    [arcade::games(), overhead::games(), platformers::games(), vehicles::games()]
        .into_iter()
        .flatten()
        .collect()
}
