// See where a program's time goes: name its phases, and collect a call tree round them.
//
//   nvcc -std=c++20 -I include examples/11_call_tree.cu && ./a.out

#include <vector>

#include <tare/profiler.hpp>

__global__ void smooth(const float* from, float* to, int n) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i > 0 && i < n - 1) to[i] = (from[i - 1] + from[i] + from[i + 1]) / 3;
}

// It allocates on every call, which the findings point out.
void step(float* x, int n) {
  const tare::region guard("step");
  float* scratch = nullptr;
  cudaMalloc(&scratch, n * sizeof(float));
  cudaMemset(scratch, 0, n * sizeof(float));
  smooth<<<n / 256, 256>>>(x, scratch, n);
  smooth<<<n / 256, 256>>>(scratch, x, n);
  cudaFree(scratch);
}

int main() {
  const int n = 1 << 22;
  const std::vector<float> start(n, 1);
  float* x = nullptr;
  cudaMalloc(&x, n * sizeof(float));

  tare::profiler recording;
  {
    const tare::region guard("upload");
    cudaMemcpy(x, start.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  }
  for (int done = 0; done < 100; ++done) step(x, n);
  tare::print(recording.stop());

  cudaFree(x);
}
