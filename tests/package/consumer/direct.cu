#include "squares.cuh"

int main() { tare::print(tare::benchmark<squares, tare::host>{{.budget = 0.02}}.run()); }
