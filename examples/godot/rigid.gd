extends RigidBody2D

var _button: Reference = load("res://button.gd").new()


func _ready() -> void:
	mode = MODE_CHARACTER
	gravity_scale = 10


func _process(delta: float) -> void:
	_button.advance(delta, get_tree())
	if _button.is_down and not _button.was_down:
		apply_central_impulse(Vector2(0, -300))
	if _button.is_down:
		apply_central_impulse(Vector2(0, -_button.boost(delta)))
