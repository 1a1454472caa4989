#pragma once

#include <nvbench/nvbench.cuh>
