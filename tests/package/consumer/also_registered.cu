// A second file that includes all of tare, linked with the first.

#include "squares.cuh"

TARE_REGISTER(squares).axis("n", &squares::n, {64});
