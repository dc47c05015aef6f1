extends KinematicBody2D

var _velocity := Vector2.ZERO
var _button: Reference = load("res://button.gd").new()


func _process(delta: float) -> void:
	if OS.get_environment("MOVES_IN") == "process":
		_move(delta)


func _physics_process(delta: float) -> void:
	if OS.get_environment("MOVES_IN") == "physics-process":
		_move(delta)


func _move(delta: float) -> void:
	_button.advance(delta, get_tree())
	if _button.is_down and not _button.was_down:
		_velocity.y = -300
	_velocity.y += 980 * delta
	if _button.is_down:
		_velocity.y -= _button.boost(delta)
	_velocity = move_and_slide(_velocity, Vector2.UP)
