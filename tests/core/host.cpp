#include <doctest/doctest.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include <tare/support/host_memory.hpp>

namespace tare {

TEST_CASE("parallel_for visits each index once") {
  for (const std::size_t count : {0U, 1U, 7U, 1001U}) {
    std::vector<int> visits(count);
    parallel_for(count, 3, [&](std::size_t first, std::size_t last) {
      for (; first < last; ++first) ++visits[first];
    });
    CHECK(visits == std::vector(count, 1));
  }
}

TEST_CASE("the error of the lowest thread is passed on") {
  const auto from_two_on = [](std::size_t index) {
    if (index >= 2) fail(std::to_string(index));
  };
  CHECK_THROWS_WITH(on_threads(6, from_two_on), "2");
}

TEST_CASE("free host memory respects every cgroup above the process") {
  namespace fs = std::filesystem;
  const fs::path root = fs::temp_directory_path() / ("tare-cgroup-" + std::to_string(getpid()));
  const auto write = [&](const char* path, const char* content) {
    fs::create_directories((root / path).parent_path());
    std::ofstream(root / path) << content;
  };
  write("proc/meminfo", "MemTotal: 900 kB\nMemFree: 1 kB\nMemAvailable:   100 kB\n");
  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  CHECK(free_host_memory(root) == 102'400);

  write("sys/fs/cgroup/job/memory.max", "5000\n");
  write("sys/fs/cgroup/job/memory.current", "3000\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 1\ninactive_file 400\n");
  CHECK(free_host_memory(root) == 2400);

  write("proc/self/cgroup", "5:cpu:/other\n4:memory:/old\n");
  write("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "700\n");
  write("sys/fs/cgroup/memory/old/memory.usage_in_bytes", "900\n");
  CHECK(free_host_memory(root) == 0);
  fs::remove_all(root);
}

}  // namespace tare
