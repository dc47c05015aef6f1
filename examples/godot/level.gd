# A floor, and a player with the manual's logger as its child. The environment says which player.
extends Node2D


func _ready() -> void:
	var ground := StaticBody2D.new()
	ground.add_child(_box(Vector2(1000, 50)))
	ground.position = Vector2(100, 460)
	add_child(ground)

	var is_rigid := OS.get_environment("MOVES_IN") == "rigid-body"
	var player: Node2D = load("res://rigid.gd" if is_rigid else "res://character.gd").new()
	player.add_child(_box(Vector2(10, 10)))
	player.add_child(load("res://logger.gd").new())
	player.position = Vector2(100, 400)
	add_child(player)


func _box(half_size: Vector2) -> CollisionShape2D:
	var box := CollisionShape2D.new()
	box.shape = RectangleShape2D.new()
	box.shape.extents = half_size
	return box
