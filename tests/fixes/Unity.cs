// What fixes use of UnityEngine, with its signatures. As there, no double is taken for a float.

using System;

static class Mathf {
    public static float Exp(float power) => (float)Math.Exp(power);
    public static float Sqrt(float f) => (float)Math.Sqrt(f);
    public static float Round(float f) => (float)Math.Round(f);
    public static float Abs(float f) => Math.Abs(f);
    public static float Min(float a, float b) => Math.Min(a, b);
    public static float Max(float a, float b) => Math.Max(a, b);
    public static float Lerp(float a, float b, float t) => a + (b - a) * Min(Max(t, 0), 1);
    public static float MoveTowards(float current, float target, float maxDelta) =>
        Abs(target - current) <= maxDelta ? target : current + Math.Sign(target - current) * maxDelta;
}

struct Vector2 {
    public float x, y;
    public Vector2(float x, float y) { this.x = x; this.y = y; }
    public float magnitude => Mathf.Sqrt(Dot(this, this));
    public static float Dot(Vector2 a, Vector2 b) => a.x * b.x + a.y * b.y;
    public static Vector2 Lerp(Vector2 a, Vector2 b, float t) => a + (b - a) * Mathf.Lerp(0, 1, t);
    public static Vector2 operator +(Vector2 a, Vector2 b) => new Vector2(a.x + b.x, a.y + b.y);
    public static Vector2 operator *(Vector2 a, float d) => new Vector2(a.x * d, a.y * d);
    public static Vector2 operator *(float d, Vector2 a) => a * d;
    public static Vector2 operator /(Vector2 a, float d) => a * (1 / d);
    public static Vector2 operator -(Vector2 a) => a * -1;
    public static Vector2 operator -(Vector2 a, Vector2 b) => a + -b;
}

struct Vector3 {
    public float x, y, z;
    public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    public float magnitude => Mathf.Sqrt(Dot(this, this));
    public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
    public static Vector3 Cross(Vector3 a, Vector3 b) =>
        new Vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
    public static Vector3 Lerp(Vector3 a, Vector3 b, float t) => a + (b - a) * Mathf.Lerp(0, 1, t);
    public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
    public static Vector3 operator *(Vector3 a, float d) => new Vector3(a.x * d, a.y * d, a.z * d);
    public static Vector3 operator *(float d, Vector3 a) => a * d;
    public static Vector3 operator /(Vector3 a, float d) => a * (1 / d);
    public static Vector3 operator -(Vector3 a) => a * -1;
    public static Vector3 operator -(Vector3 a, Vector3 b) => a + -b;
}

// A property, as a Transform's is, so that `sprite.position.x = ..` does not compile.
class Sprite<T> {
    public T position { get; set; }
}
