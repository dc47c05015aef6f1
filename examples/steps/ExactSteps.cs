// Steps that give the same motion at every frame rate. Call them on each axis.
public static class ExactSteps {
    // Solves v' = g - k v.
    public static void ExactStep(ref double p, ref double v, double g, double k, double dt) {
        double z = k * dt;
        double s = z < 0.01 ? 0.5 - z / 6 + z * z / 24 - z * z * z / 120 : (System.Math.Exp(-z) - 1 + z) / (z * z);
        double a = g - k * v;
        p += (v + a * dt * s) * dt;
        v += a * dt * (1 - z * s);
    }

    // Solves v' = -k (p - anchor) - c v.
    public static void SpringStep(ref double p, ref double v, double anchor, double k, double c, double dt) {
        double t = dt, d = 0, g = 0, h = 0, before = 0, term = 1;
        int doublings = 0;
        while ((c + System.Math.Sqrt(k)) * t > 0.5) { t /= 2; doublings++; }
        // No tuples: Mono's compiler assigns their parts one after another.
        for (double n = 1; n <= 14; n++) {
            d += term; g += term * t / n; h += term * t * t / (n * (n + 1));
            double next = -(c * term + k * t * before) * t / n;
            before = term / n; term = next;
        }
        for (; doublings > 0; doublings--) {
            double left = 1 - k * h, nextD = d * d - k * g * g;
            h = h * (1 + left) + g * g; g *= d + left; d = nextD;
        }
        double force = k * (anchor - p);
        p += v * g + force * h;
        v = v * d + force * g;
    }
}
