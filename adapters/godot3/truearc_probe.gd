# Plays a Godot 3 game for `truearc probe`: it presses the input actions, and prints the nodes.
# First: add truearc_probe.gd as an AutoLoad, in Project > Project Settings
# Run: truearc probe --key ui_right@0.5-2 --key ui_accept@1-2 -- godot --no-window --fixed-fps {hz}
#
# It does nothing unless the probe runs the game. A key is an input action, or a key such as Space.
extends Node

# What to follow, such as ["Player", "Camera2D.zoom"]. If empty, every node.
const FOLLOW := []
# If true, physics keeps the project's tick, and only `_process` follows the probe's rate.
const KEEP_PHYSICS_TICK := false
# These are followed, and the variables of each script.
const PROPERTIES := ["position", "translation", "rotation", "zoom", "linear_velocity"]
# A name with one of these words reflects the frame rate even in a sound game, or is not motion.
const SKIPPED := """acc accum accumulator alpha clock color colour delta dt event fps frame frames
lag last ms now old prev previous remainder step steps tick ticks timestamp"""
# This keeps a large level quick.
const MAX_NUMBERS := 100

var _frames := PoolStringArray()
var _frame := 0
var _rows := 0
var _last_engine_frame := -1
var _down := []
var _numbers := []


class Number:
	var label: String
	var node: NodePath
	var property: NodePath
	var value := NAN
	var cell: String


func _enter_tree() -> void:
	var file := File.new()
	if not OS.has_environment("TRUEARC_FRAMES"):
		return
	if file.open(OS.get_environment("TRUEARC_FRAMES"), File.READ) != OK:
		_fail("cannot read the file that TRUEARC_FRAMES names")
		return
	_frames = file.get_as_text().split("\n", false)
	seed(1)
	# A frame begins with whichever of these comes first.
	for beginning in ["physics_frame", "idle_frame"]:
		# warning-ignore:return_value_discarded
		get_tree().connect(beginning, self, "_begin_frame")
	Engine.physics_jitter_fix = 0.0
	if not KEEP_PHYSICS_TICK:
		Engine.iterations_per_second = int(OS.get_environment("TRUEARC_HZ"))


func _begin_frame() -> void:
	if _last_engine_frame == Engine.get_idle_frames() or _frame > _frames.size():
		return
	_last_engine_frame = Engine.get_idle_frames()
	if _frame == 0:
		seed(1)  # The game may have called `randomize`.
	else:
		_print_state()
	if _frame < _frames.size():
		_hold(Array(_frames[_frame].split(" ")))
	elif _rows < _frame:
		_fail("found no numbers to follow. FOLLOW is %s" % [FOLLOW])
	else:
		get_tree().quit()
	_frame += 1


func _fail(message: String) -> void:
	printerr("truearc_probe.gd: ", message)
	_frame = _frames.size() + 1
	get_tree().quit(1)


func _hold(line: Array) -> void:
	var dt := float(line.pop_front())
	if _frame == 1 and not is_equal_approx(get_process_delta_time() / dt, Engine.time_scale):
		_fail("the command needs `--fixed-fps {hz}`")
	for key in _down:
		if not key in line:
			_press(key, false)
	for key in line:
		if not key in _down:
			_press(key, true)
	_down = line
	if Input.has_method("flush_buffered_events"):  # Godot 3.4 and later hold events back.
		Input.call("flush_buffered_events")


func _press(key: String, is_down: bool) -> void:
	var event: InputEvent
	if InputMap.has_action(key):
		event = InputEventAction.new()
		event.set("action", key)
	elif OS.find_scancode_from_string(key) != 0:
		event = InputEventKey.new()
		event.set("scancode", OS.find_scancode_from_string(key))
		event.set("physical_scancode", OS.find_scancode_from_string(key))
	else:
		_fail("`%s` is no key, and none of the actions %s" % [key, InputMap.get_actions()])
		return
	event.set("pressed", is_down)
	Input.parse_input_event(event)


# A number has its first value until the game makes it, and its last once it is gone.
func _print_state() -> void:
	if _numbers.empty():
		_numbers = _find_numbers()
	var cells := PoolStringArray()
	for number in _numbers:
		var node := get_node_or_null(number.node)
		var value = node.get_indexed(number.property) if node else null
		if (value is float or value is int) and value != number.value:
			number.value = value
			number.cell = number.label + "=" + ("%.16f" % value).rstrip("0").rstrip(".")
		cells.append(number.cell)
	while not cells.empty() and _rows < _frame:
		print(cells.join(" "))
		_rows += 1


# The player and the camera come first, then what has a script or a body, then the scenery.
func _find_numbers() -> Array:
	var ranks := [[], [], []]
	var labels := {}
	var nodes := get_tree().root.get_children()
	nodes.erase(self)
	while not nodes.empty():
		var node: Node = nodes.pop_front()
		nodes += node.get_children()
		var owner_label := node.name.replace(" ", "").replace("@", "")
		while owner_label in labels:
			owner_label += "_"
		labels[owner_label] = true
		var rank := 1 if node.get_script() or "linear_velocity" in node else 2
		if owner_label.matchn("player*") or owner_label.matchn("*camera*"):
			rank = 0
		for path in _properties(node):
			var number := Number.new()
			number.label = owner_label + "." + path.replace(":", ".")
			number.node = node.get_path()
			number.property = NodePath(path)
			if FOLLOW.empty() or _names_any(FOLLOW, [number]):
				ranks[rank].append(number)
	var found: Array = ranks[0] + ranks[1] + ranks[2]
	for wanted in FOLLOW:
		if not _names_any([wanted], found):
			return []
	found.resize(int(min(found.size(), MAX_NUMBERS)))
	return found


func _names_any(names: Array, numbers: Array) -> bool:
	for wanted in names:
		for number in numbers:
			if ".%s." % wanted in ".%s." % number.label:
				return true
	return false


func _properties(node: Node) -> Array:
	var paths := []
	var axes := {TYPE_INT: [""], TYPE_REAL: [""], TYPE_VECTOR2: [":x", ":y"]}
	axes[TYPE_VECTOR3] = [":x", ":y", ":z"]
	for property in node.get_property_list():
		var is_variable: bool = (property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE) != 0
		if property.name in PROPERTIES or (is_variable and not _is_skipped(property.name)):
			for axis in axes.get(typeof(node.get(property.name)), []):
				paths.append(property.name + axis)
	return paths


func _is_skipped(variable: String) -> bool:
	for wanted in FOLLOW:
		if variable in wanted.split("."):
			return false
	for word in variable.capitalize().to_lower().split(" "):
		if word in SKIPPED.replace("\n", " ").split(" "):
			return true
	return variable == variable.to_upper()
