# Steps that give the same motion at every frame rate.
extends Node


# Solves v' = g - k v.
# Returns [position, velocity]. p, v and g may be floats or vectors.
func exact_step(p, v, g, k: float, dt: float) -> Array:
	var z := k * dt
	var s: float = 0.5 - z / 6.0 + z * z / 24.0 - z * z * z / 120.0 if z < 0.01 else (exp(-z) - 1.0 + z) / (z * z)
	var a = g - k * v
	return [p + (v + a * dt * s) * dt, v + a * dt * (1.0 - z * s)]


# Solves v' = -k (p - anchor) - c v.
# Returns [position, velocity]. p, v and anchor may be floats or vectors.
func spring_step(p, v, anchor, k: float, c: float, dt: float) -> Array:
	var t := dt; var doublings := 0
	while (c + sqrt(k)) * t > 0.5:
		t /= 2.0; doublings += 1
	var d := 0.0; var g := 0.0; var h := 0.0; var before := 0.0; var term := 1.0
	for n in range(1, 15):
		d += term; g += term * t / n; h += term * t * t / (n * (n + 1))
		var next: float = -(c * term + k * t * before) * t / n
		before = term / n; term = next
	for i in doublings:
		var left := 1.0 - k * h
		var next_d := d * d - k * g * g
		h = h * (1.0 + left) + g * g; g *= d + left; d = next_d
	var force = k * (anchor - p)
	return [p + v * g + force * h, v * d + force * g]
