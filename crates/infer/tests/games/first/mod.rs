//! Small games in the styles of common tutorials and game jams. The truths are model-labelled.

mod arcade;
mod chasers;
mod platformers;
mod runners;
mod three_d;
mod top_down;

use super::game::Game;

/// Every game of this set.
pub fn games() -> Vec<Game> {
    [
        platformers::GAMES,
        runners::GAMES,
        arcade::GAMES,
        top_down::GAMES,
        chasers::GAMES,
        three_d::GAMES,
    ]
    .concat()
}
