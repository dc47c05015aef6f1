extends KinematicBody2D

var velocity := Vector2.ZERO

onready var _camera: Camera2D = $"../Camera"


func _physics_process(delta: float) -> void:
	velocity.x = 180.0 * Input.get_action_strength("ui_right")
	if Input.is_action_just_pressed("ui_accept"):
		velocity.y = -400.0
	if velocity.y < 0.0 or position.y < 0.0:
		velocity.y += 900.0 * delta
	else:
		velocity.y = 0.0
		position.y = 0.0
	velocity = move_and_slide(velocity)


func _process(delta: float) -> void:
	if Input.is_action_pressed("ui_right"):
		_camera.zoom.x += 0.6 * delta
