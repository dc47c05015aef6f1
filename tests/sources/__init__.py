"""Golden files as C, C++ and C#."""
