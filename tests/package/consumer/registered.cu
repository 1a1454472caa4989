#include "squares.cuh"

TARE_REGISTER(squares).axis("n", &squares::n, {8, 16});
