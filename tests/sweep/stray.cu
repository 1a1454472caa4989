// 192 cases on a real GPU, of which the 51st writes where it may not. Of the variants that a
// search tries, one does that too, one is wrong and one cannot launch.

#include <tare/workload.cuh>

namespace {

__global__ void write_value(int* to, int value) { *to = value; }

struct stray {
  static constexpr auto name = "stray";
  int i = 0;
  unsigned block = 32;

  [[nodiscard]] static auto buffers() { return std::tuple{tare::out<int>(1)}; }
  void run(tare::launch launch, tare::span<int> answer) const {
    write_value<<<1, block, 0, launch.stream()>>>(i == 51 || block == 64 ? nullptr : answer.data(),
                                                  block == 128 ? 0 : i);
  }
  void reference(tare::span<int> answer) const { answer[0] = i; }
};

}  // namespace

TARE_REGISTER(stray)
    .axis("i", &stray::i)
    .by_default("1:192")
    .axis("block", &stray::block)
    .search("32:2048:*2");
