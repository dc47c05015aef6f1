# A jump button that is held for a quarter of a second, and the end of the game.
extends Reference

const PRESS := 0.5
const RELEASE := 0.75
const END := 2.0

var is_down := false
var was_down := false
var _time := 0.0


func advance(delta: float, tree: SceneTree) -> void:
	var middle := _time + delta / 2
	was_down = is_down
	is_down = middle > PRESS and middle < RELEASE
	_time += delta
	if middle > END:
		tree.quit()


# What holding it adds to the upward speed in one frame. The bug is to leave out delta.
func boost(delta: float) -> float:
	return 5.0 if OS.get_environment("HAS_BUG") == "yes" else 300 * delta
